#include "core/findings/survey.hpp"

#include "core/analysis/kernel_filter.hpp"
#include "core/findings/findings.hpp"
#include "core/findings/gain_words.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {

KernelAnalysis::KernelAnalysis(const Profile& profile, const Kernel& kernel)
    : counts(kernel), profile_(profile), forecast_(Forecast::of(counts, profile.devices[kernel.device])) {
  for (const Topic* topic : all_topics()) diagnoses_.push_back(topic->diagnose(counts, profile.devices[kernel.device]));
}

Explanation KernelAnalysis::explain(const Topic& topic, std::span<const std::uint32_t> instructions) const {
  std::vector<std::string> hints;
  for (const Counts own = counts.of(instructions); const Topic* other : all_topics()) {
    const std::optional<std::string> hint = other == &topic ? std::nullopt : other->hint(own, counts.total());
    if (hint) hints.push_back(*hint);
  }
  Explanation explanation = topic.explain(in(topic), instructions, hints);
  std::vector<const Cause*> here;
  for (const Cause& cause : in(topic).diagnosis.causes) {
    if (topic.is_notable(cause.lost, counts.total()) && !cause.is_by_design() &&
        std::ranges::binary_search(instructions, cause.instruction))
      here.push_back(&cause);
  }
  if (const std::optional<Gain> gain = here.empty() ? std::nullopt : gain_of(topic, here)) {
    explanation.cost +=
        (explanation.cost.empty() ? "" : " ") + describe(*gain, KernelTime::of(counts.kernel()).value());
    explanation.remedy += warning_about(*gain);
  }
  return explanation;
}

std::optional<Gain> KernelAnalysis::gain_of(const Topic& topic, std::span<const Cause* const> causes) const {
  if (!forecast_) return std::nullopt;
  return topic.fix_for(causes, in(topic)).transform([&](const Fix& fix) { return forecast_->gain_of(fix); });
}

Survey::Survey(const Profile& profile, const std::string& pattern)
    : profile_(profile), kernels_(choose_kernels(profile, pattern)), analyses_(profile.kernels.size()) {
  for_each_index(kernels_.size(), [&](std::size_t i) {
    const Kernel& kernel = profile.kernels[kernels_[i]];
    analyses_[kernels_[i]] = std::make_unique<const KernelAnalysis>(profile, kernel);
  });
  std::vector<std::tuple<bool, double, bool, std::uint64_t>> weights(profile.kernels.size());
  for (const std::size_t index : kernels_) {
    const Kernel& kernel = profile.kernels[index];
    const double seconds = seconds_in(kernel).value_or(0);
    weights[index] = {kernel.is_missing(), seconds, total_of(index).ran(), total_of(index).weighted_lost()};
    seconds_ += seconds;
    has_forecasts_ = has_forecasts_ || of(index).has_forecast();
  }
  std::ranges::stable_sort(kernels_, std::greater(), [&](std::size_t kernel) { return weights[kernel]; });
  findings_ = findings_in(*this);
}

std::vector<Finding> Survey::findings(const Topic& topic) const {
  std::vector<Finding> own;
  std::ranges::copy_if(findings_, std::back_inserter(own),
                       [&](const Finding& finding) { return finding.topic == &topic; });
  return own;
}

}  // namespace lanescope
