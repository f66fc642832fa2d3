#include "core/findings/survey.hpp"

#include "core/analysis/hardware_counters.hpp"
#include "core/analysis/kernel_filter.hpp"
#include "core/findings/findings.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {

KernelAnalysis::KernelAnalysis(const Profile& profile, const Kernel& kernel) : counts(kernel), profile_(profile) {
  for (const Topic* topic : all_topics()) diagnoses_.push_back(topic->diagnose(counts, profile.devices[kernel.device]));
}

Explanation KernelAnalysis::explain(const Topic& topic, std::span<const std::uint32_t> instructions) const {
  std::vector<std::string> hints;
  for (const Counts own = counts.of(instructions); const Topic* other : all_topics()) {
    const std::optional<std::string> hint = other == &topic ? std::nullopt : other->hint(own, counts.total());
    if (hint) hints.push_back(*hint);
  }
  return topic.explain(in(topic), instructions, hints);
}

Survey::Survey(const Profile& profile, const std::string& pattern)
    : profile_(profile), kernels_(choose_kernels(profile, pattern)), analyses_(profile.kernels.size()) {
  for_each_index(kernels_.size(), [&](std::size_t i) {
    const Kernel& kernel = profile.kernels[kernels_[i]];
    analyses_[kernels_[i]] = std::make_unique<const KernelAnalysis>(profile, kernel);
  });
  std::ranges::stable_sort(kernels_, std::greater(), [&](std::size_t kernel) {
    return std::tuple(profile.kernels[kernel].is_missing(), total_of(kernel).ran(), total_of(kernel).weighted_lost());
  });
  for (const std::size_t kernel : kernels_) seconds_ += seconds_in(profile.kernels[kernel]).value_or(0);
  findings_ = findings_in(*this);
}

std::vector<Finding> Survey::findings(const Topic& topic) const {
  std::vector<Finding> own;
  std::ranges::copy_if(findings_, std::back_inserter(own),
                       [&](const Finding& finding) { return finding.topic == &topic; });
  return own;
}

}  // namespace lanescope
