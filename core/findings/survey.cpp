#include "core/findings/survey.hpp"

#include "core/analysis/kernel_filter.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {

Survey::Survey(const Profile& profile, const std::string& pattern)
    : profile_(profile), kernels_(choose_kernels(profile, pattern)), analyses_(profile.kernels.size()) {
  for_each_index(kernels_.size(), [&](std::size_t i) {
    analyses_[kernels_[i]] = std::make_unique<const KernelAnalysis>(profile.kernels[kernels_[i]]);
  });
  std::ranges::stable_sort(kernels_, std::greater(), [&](std::size_t kernel) {
    return std::pair(total_of(kernel).ran(), total_of(kernel).weighted_lost());
  });
  findings_ = findings_in(*this);
}

}  // namespace lanescope
