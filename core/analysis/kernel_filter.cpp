#include "core/analysis/kernel_filter.hpp"

#include <format>
#include <set>

#include "core/analysis/descriptions.hpp"
#include "core/model/kernel_pattern.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {

std::vector<std::size_t> choose_kernels(const Profile& profile, const std::string& pattern) {
  const KernelPattern wanted(pattern);
  std::vector<std::size_t> chosen;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
    if (wanted.matches(profile.kernels[i].symbol)) {
      chosen.push_back(i);
    } else {
      others.push_back(profile.kernels[i].symbol);
    }
  }
  if (chosen.empty()) throw Error("No kernel matches '{}'. The profile has: {}.", pattern, list_kernel_names(others));
  return chosen;
}

bool is_estimate(const Profile& profile, std::span<const std::size_t> kernels) {
  return std::ranges::any_of(kernels, [&](std::size_t kernel) { return profile.kernels[kernel].is_sampled(); });
}

Kernel with_only_shape(Kernel kernel, std::size_t shape) {
  if (kernel.shapes.size() == 1) return kernel;
  kernel.shapes = {kernel.shapes[shape]};
  kernel.unmeasured.clear();  // none of these is known by shape
  kernel.extrapolated = {};
  kernel.duration = {};
  kernel.samples = {};
  kernel.uncertainty.reset();
  kernel.spread = {};
  const auto& [launches, columns] = kernel.shapes.front();
  kernel.engines.by_blocks =
      columns.activity.empty() ? 0 : std::min(kernel.engines.by_blocks, launches.measured_launches);
  if (kernel.engines.by_blocks == launches.measured_launches) kernel.engines.left_to_cupti.clear();
  return kernel;
}

Profile with_only_block(Profile profile, const std::string& block) {
  if (block.empty()) return profile;
  std::vector<Kernel> kept;
  std::set<std::string> others;
  std::vector<Note> notes;
  for (const Kernel& kernel : profile.kernels) {
    for (std::size_t i = 0; i < kernel.shapes.size(); ++i) {
      const std::optional<Dim3>& size = kernel.shapes[i].shape.block;
      if (!size) continue;
      const std::string name = describe_size(*size, "x");
      if (block == describe_size(*size) || (block + "x1x1x").starts_with(std::format("{}x", join(*size, "x")))) {
        for (const Note& note : profile.notes) {
          if (&profile.kernels[note.kernel] == &kernel) notes.emplace_back(note).kernel = kept.size();
        }
        kept.push_back(with_only_shape(kernel, i));
      }
      others.insert(name);
    }
  }
  if (kept.empty()) {
    throw Error("No kernel ran in blocks of {}. The profile has: {}.", block,
                others.empty() ? "no block shapes" : join(others, ", "));
  }
  profile.kernels = std::move(kept);
  profile.notes = std::move(notes);
  return profile;
}

}  // namespace lanescope
