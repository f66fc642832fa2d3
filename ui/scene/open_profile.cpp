#include "ui/scene/open_profile.hpp"

#include <QResource>

#include "core/analysis/kernel_filter.hpp"
#include "core/profile/profile_file.hpp"

namespace lanescope::ui {
namespace {

constexpr std::size_t worst_lines_listed = 20;

}  // namespace

OpenProfile::OpenProfile(Profile loaded)
    : profile(std::move(loaded)),
      kernels(choose_kernels(profile)),
      worst(worst_lines(profile, kernels, worst_lines_listed)) {
  for (const Kernel& kernel : profile.kernels) totals.push_back(KernelCounts(kernel).total());
  unmeasured_kernels = std::ranges::count(totals, false, &Counts::ran);
}

std::shared_ptr<const OpenProfile> open_profile(const QString& path) {
  const std::string name = path.toStdString();
  return std::make_shared<const OpenProfile>(
      path.startsWith(":/") ? decode_profile(QResource(path).uncompressedData().toStdString(), name)
                            : load_profile(name));
}

std::vector<Example> examples() {
  return {
      {"Sparse matrix times vector", "One long row keeps a whole warp waiting", ":/lanescope/examples/spmv.lanescope"},
      {"Reduction", "Threads that are predicated off, before and after a fix",
       ":/lanescope/examples/reduction.lanescope"},
      {"Mandelbrot", "Neighbouring pixels leave a loop at different times",
       ":/lanescope/examples/mandelbrot.lanescope"},
  };
}

}  // namespace lanescope::ui
