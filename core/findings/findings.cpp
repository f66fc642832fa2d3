#include "core/findings/findings.hpp"

#include <map>

#include "core/analysis/hardware_counters.hpp"
#include "core/analysis/lines.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {
namespace {

// Any kernel loses a little, as at the end of its data.
constexpr double least_share_of_kernel = 0.03;
constexpr double least_share_of_kernel_in_parts = 0.1;  // as each part needs a change of its own
constexpr double least_share_of_all = 0.005;

Importance importance_of(double share) {
  if (share >= 0.2) return Importance::major;
  if (share >= 0.05) return Importance::moderate;
  return share >= least_share_of_all ? Importance::minor : Importance::negligible;
}

std::vector<Finding> findings_in_kernel(const Survey& survey, std::size_t index, const Topic& topic) {
  const Kernel& kernel = survey.profile().kernels[index];
  const auto own_place = [&](const Cause& cause) {
    const std::int32_t location = own_location_of(kernel.code, cause.instruction, survey.profile());
    return std::pair(location, location == no_location ? cause.instruction : 0);
  };
  const auto share_of = [&](const Cause& cause) { return topic.share(cause.lost, survey.total_of(index)); };
  std::vector<Finding> findings;
  const auto add = [&](const Cause& cause, std::size_t places) {
    if (share_of(cause) < least_share_of_kernel) return;
    findings.push_back({.topic = &topic,
                        .kernel = index,
                        .cause = cause,
                        .is_sampled = kernel.is_sampled(),
                        .is_among_some = survey.lacks_a_kernel(),
                        .share_of_kernel = share_of(cause),
                        .kernel_seconds = seconds_in(kernel),
                        .places = places});
  };
  std::vector<Cause> small;
  for (const Cause& cause : summed_by(survey.of(index).in(topic).diagnosis.causes, own_place))
    share_of(cause) >= least_share_of_kernel ? add(cause, 1) : small.push_back(cause);

  const auto function_of = [&](const Cause& cause) {
    return std::ranges::upper_bound(kernel.code.functions, cause.instruction, {}, &Function::first_instruction);
  };
  for (const Cause& sum : summed_by(small, function_of)) {
    if (share_of(sum) < least_share_of_kernel_in_parts) break;
    add(sum, std::ranges::count_if(small, [&](const Cause& part) {
          return part.kind == sum.kind && function_of(part) == function_of(sum);
        }));
  }
  return findings;
}

// As in the instances of a template, which one change mends. `findings` has the largest first.
std::vector<Finding> summed_over_kernels(const std::vector<Finding>& findings, const Profile& profile) {
  std::vector<Finding> sums;
  std::map<std::pair<const CauseKind*, Place>, std::size_t> positions;
  for (const Finding& finding : findings) {
    const std::optional<Place> place =
        own_place_of(profile.kernels[finding.kernel].code, finding.cause.instruction, profile);
    const bool is_of_a_line = place && finding.cause.kind->is_in_the_code && finding.topic->bar &&
                              finding.places == 1 && !is_library_header(profile.sources[place->file].path);
    const std::size_t position =
        is_of_a_line ? positions.try_emplace({finding.cause.kind, *place}, sums.size()).first->second : sums.size();
    if (position == sums.size() || sums[position].kernel == finding.kernel) {
      sums.push_back(finding);
      continue;
    }
    Finding& sum = sums[position];
    if (sum.in_each_kernel.empty()) sum.in_each_kernel = {Finding(sum)};
    sum.in_each_kernel.push_back(finding);
    sum.cause.weighted_lost += finding.cause.weighted_lost;
  }
  return sums;
}

std::vector<Finding> findings_on(const Survey& survey, const Topic& topic) {
  double lost = 0;
  double whole = 0;
  double instructions = 0;
  std::vector<Finding> findings;
  for (const std::size_t kernel : survey.kernels()) {
    const Counts& total = survey.total_of(kernel);
    for (const Cause& cause : survey.of(kernel).in(topic).diagnosis.causes) lost += cause.weighted_lost;
    whole += total.weighted(topic.whole(total));
    instructions += total.weighted(total.warp_instructions());
    std::ranges::move(findings_in_kernel(survey, kernel, topic), std::back_inserter(findings));
  }
  const auto rank = [&] {
    for (Finding& finding : findings) {
      finding.share_of_lost = finding.cause.weighted_lost > 0 ? std::min(1.0, finding.cause.weighted_lost / lost) : 0;
      finding.share_of_all = finding.cause.weighted_lost / whole;
      // A program may have so few accesses that even all of them do not matter.
      finding.importance = importance_of(finding.cause.weighted_lost / std::max(whole, instructions));
      finding.importance = std::min(finding.importance, topic.highest_importance);
    }
    std::ranges::stable_sort(findings, std::greater(), &Finding::share_of_all);
  };
  rank();
  findings = summed_over_kernels(findings, survey.profile());
  rank();
  if (!findings.empty() && findings.front().share_of_all < least_share_of_all) findings.clear();
  return findings;
}

}  // namespace

std::vector<Finding> findings_in(const Survey& survey) {
  std::vector<Finding> findings;
  for (const Topic* topic : all_topics()) std::ranges::move(findings_on(survey, *topic), std::back_inserter(findings));
  std::ranges::stable_sort(findings, std::greater(), &Finding::importance);
  return findings;
}

}  // namespace lanescope
