#include "ui/scene/open_profile.hpp"

#include <QResource>

#include "core/analysis/kernel_filter.hpp"
#include "core/causes/words.hpp"
#include "core/import/importer.hpp"
#include "core/profile/profile_file.hpp"

namespace lanescope::ui {

OpenProfile::OpenProfile(Profile loaded, const PathMappings& mappings)
    : profile(std::move(loaded)),
      local_sources(add_local_sources(profile, mappings)),
      kernels(choose_kernels(profile)),
      findings(findings_in(profile, kernels)) {
  if (findings.empty()) why_no_findings = qt(describe_no_findings(profile, kernels));
  for (const Kernel& kernel : profile.kernels) totals.push_back(KernelCounts(kernel).total());
  unmeasured_kernels = std::ranges::count(totals, false, &Counts::ran);
}

Profile OpenProfile::as_stored() const {
  Profile stored = profile;
  for (const auto& [file, path] : local_sources) stored.sources[file].bytes.reset();
  return stored;
}

std::shared_ptr<const OpenProfile> open_profile(const QString& path, const PathMappings& mappings) {
  const std::string name = path.toStdString();
  return std::make_shared<const OpenProfile>(
      path.startsWith(":/") ? decode_profile(QResource(path).uncompressedData().toStdString(), name)
                            : load_or_import(name),
      mappings);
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
