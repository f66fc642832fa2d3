#include "core/findings/survey.hpp"

#include "core/analysis/kernel_filter.hpp"
#include "core/causes/launches.hpp"
#include "core/causes/memory.hpp"
#include "core/launch/budget.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {

KernelAnalysis::KernelAnalysis(const Kernel& kernel, const Device& device) : counts(kernel), idle(counts) {
  for (const std::vector<Cause>& causes : {memory_causes(counts), launch_causes(counts, device)}) {
    for (const Cause& cause : causes) others[static_cast<std::size_t>(cause.topic())].push_back(cause);
  }
}

Survey::Survey(const Profile& profile, const std::string& pattern)
    : profile_(profile), kernels_(choose_kernels(profile, pattern)), analyses_(profile.kernels.size()) {
  for_each_index(kernels_.size(), [&](std::size_t i) {
    const Kernel& kernel = profile.kernels[kernels_[i]];
    analyses_[kernels_[i]] = std::make_unique<const KernelAnalysis>(kernel, profile.devices[kernel.device]);
  });
  std::ranges::stable_sort(kernels_, std::greater(), [&](std::size_t kernel) {
    return std::pair(total_of(kernel).ran(), total_of(kernel).weighted_lost());
  });
  for (const std::size_t kernel : kernels_) seconds_ += seconds_in(profile.kernels[kernel]).value_or(0);
  findings_ = findings_in(*this);
}

std::vector<Finding> Survey::findings(Topic topic) const {
  std::vector<Finding> own;
  std::ranges::copy_if(findings_, std::back_inserter(own),
                       [&](const Finding& finding) { return finding.cause.topic() == topic; });
  return own;
}

}  // namespace lanescope
