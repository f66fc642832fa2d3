#include "core/findings/findings.hpp"

#include <map>
#include <set>

#include "core/analysis/lines.hpp"
#include "core/findings/survey.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {
namespace {

// Any kernel loses a little, as at the end of its data.
constexpr double least_share_of_kernel = 0.03;
constexpr double least_share_of_kernel_in_parts = 0.1;  // as each part needs a change of its own
constexpr double least_share_of_all = 0.005;
constexpr double least_share_of_a_hot_line = 0.2;

Importance importance_of(double share) {
  if (share >= 0.2) return Importance::major;
  if (share >= 0.05) return Importance::moderate;
  return share >= least_share_of_all ? Importance::minor : Importance::negligible;
}

struct Group {
  Cause sum;
  std::vector<Cause> causes;
  std::vector<const Cause*> in_diagnosis;
};

// Joins those whose sums have the same key. The largest comes first, before and after.
template <typename KeyOf>
std::vector<Group> joined_by(std::vector<Group> groups, KeyOf key_of) {
  std::vector<Group> joined;
  std::map<std::invoke_result_t<KeyOf, Cause>, std::size_t> positions;
  for (Group& group : groups) {
    const auto [position, is_new] = positions.try_emplace(key_of(group.sum), joined.size());
    if (is_new) {
      joined.push_back(std::move(group));
    } else {
      joined[position->second].sum += group.sum;
      std::ranges::copy(group.causes, std::back_inserter(joined[position->second].causes));
      std::ranges::copy(group.in_diagnosis, std::back_inserter(joined[position->second].in_diagnosis));
    }
  }
  std::ranges::stable_sort(joined, std::greater(), [](const Group& group) { return group.sum.lost; });
  return joined;
}

// One change mends a line at all its call sites, and all causes that have the same root.
std::vector<Group> groups_of(const std::vector<Cause>& causes, const Code& code, const Profile& profile) {
  const auto line_of = [&](std::uint32_t instruction) {
    const std::optional<Place> place = own_place_of(code, instruction, profile);
    return std::pair(place, place ? 0 : instruction);
  };
  const auto call_site = [&](const Cause& cause) {
    return std::tuple(cause.kind, own_location_of(code, cause.instruction, profile), line_of(cause.instruction),
                      cause.form);
  };
  std::vector<Group> groups;
  for (const Cause& cause : causes) {
    if (!cause.is_by_design()) groups.push_back({cause, {}, {&cause}});
  }
  groups = joined_by(std::move(groups), call_site);
  for (Group& group : groups) group.causes = {group.sum};
  groups = joined_by(std::move(groups), [&](const Cause& cause) {
    return std::tuple(cause.kind, cause.form, line_of(cause.instruction));
  });
  return joined_by(std::move(groups), [&](const Cause& cause) {
    return std::tuple(cause.form == nullptr ? cause.kind : nullptr, cause.form,
                      line_of(cause.root.value_or(cause.instruction)));
  });
}

std::vector<Finding> findings_in_kernel(const Survey& survey, std::size_t index, const Topic& topic) {
  const Kernel& kernel = survey.profile().kernels[index];
  const auto share_of = [&](const Group& group) { return topic.share(group.sum.lost, survey.total_of(index)); };
  std::vector<Finding> findings;
  const auto add = [&](Group group, bool is_of_small_causes) {
    std::ranges::stable_sort(group.causes, std::greater(), &Cause::lost);
    findings.push_back({.topic = &topic,
                        .kernel = index,
                        .cause = group.sum,
                        .is_sampled = kernel.is_sampled(),
                        .is_among_some = survey.lacks_a_kernel(),
                        .share_of_kernel = share_of(group),
                        .kernel_seconds = seconds_in(kernel),
                        .gain = survey.of(index).gain_of(topic, group.in_diagnosis),
                        .places = std::move(group.causes),
                        .is_of_small_causes = is_of_small_causes});
  };
  const double least_share = topic.names_hot_lines ? least_share_of_a_hot_line : least_share_of_kernel;
  std::vector<Group> small;
  for (Group& group : groups_of(survey.of(index).in(topic).diagnosis.causes, kernel.code, survey.profile()))
    share_of(group) >= least_share ? add(std::move(group), false) : small.push_back(std::move(group));
  if (topic.names_hot_lines) return findings;

  const auto in_function = [&](const Cause& cause) {
    return std::pair(cause.kind, function_at(kernel.code, cause.instruction));
  };
  for (Group& group : joined_by(std::move(small), in_function)) {
    if (share_of(group) >= least_share_of_kernel_in_parts) add(std::move(group), true);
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
                              !finding.is_of_small_causes && !is_library_header(profile.sources[place->file].path);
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

// The lines on which other findings stand, and the instructions that lose much to one.
void drop_explained(std::vector<Finding>& hot_lines, const std::vector<Finding>& others, const Survey& survey) {
  const auto line_of = [&](const Finding& finding, const Cause& cause) {
    const Code& code = survey.profile().kernels[finding.kernel].code;
    return std::pair(finding.kernel, own_place_of(code, cause.instruction, survey.profile()));
  };
  std::set<std::pair<std::size_t, std::optional<Place>>> taken;
  for (const Finding& other : others) {
    for (const Finding& part : other.parts()) {
      // One that would gain nothing does not say where the time goes.
      if (!part.topic->bar || (part.gain && !part.gain->is_worth_it())) continue;
      for (const Cause& cause : part.places) taken.insert(line_of(part, cause));
    }
  }
  std::erase_if(hot_lines, [&](const Finding& finding) {
    const auto next = taken.lower_bound({finding.kernel, std::nullopt});
    const Counts own = survey.of(finding.kernel).counts.of(finding.cause.instruction);
    const bool is_idled = next != taken.end() && next->first == finding.kernel && 4 * own.lost() > own.slots();
    return is_idled || taken.contains(line_of(finding, finding.cause));
  });
}

// By the share of the program's time that a fix would save.
void rate_by_time(Finding& finding, const Survey& survey) {
  if (finding.topic->names_hot_lines) {
    finding.importance = std::min(importance_of(finding.share_of_all / 10), finding.topic->highest_importance);
  } else if (const std::optional<double> saved = finding.seconds_saved()) {
    const auto gains = [](const Finding& part) { return part.gain && !part.gain->is_none(); };
    finding.importance =
        std::ranges::any_of(finding.parts(), gains) ? importance_of(*saved / survey.seconds()) : Importance::negligible;
  }
}

std::vector<Finding> findings_on(const Survey& survey, const Topic& topic, const std::vector<Finding>& others) {
  double lost = 0;
  double whole = 0;
  double instructions = 0;
  for (const std::size_t kernel : survey.kernels()) {
    const Counts& total = survey.total_of(kernel);
    for (const Cause& cause : survey.of(kernel).in(topic).diagnosis.causes) lost += cause.weighted_lost;
    whole += topic.weighted_whole(survey.of(kernel).counts);
    instructions += total.weighted(total.warp_instructions());
  }
  std::vector<std::vector<Finding>> by_kernel(survey.kernels().size());
  for_each_index(by_kernel.size(),
                 [&](std::size_t i) { by_kernel[i] = findings_in_kernel(survey, survey.kernels()[i], topic); });
  std::vector<Finding> findings;
  for (std::vector<Finding>& own : by_kernel) std::ranges::move(own, std::back_inserter(findings));
  if (topic.names_hot_lines) drop_explained(findings, others, survey);
  const auto rank = [&] {
    for (Finding& finding : findings) {
      finding.share_of_lost = finding.cause.weighted_lost > 0 ? std::min(1.0, finding.cause.weighted_lost / lost) : 0;
      finding.share_of_all = whole > 0 ? finding.cause.weighted_lost / whole : 0;
      // A program may have so few accesses that even all of them do not matter.
      finding.importance = importance_of(finding.cause.weighted_lost / std::max(whole, instructions));
      finding.importance = std::min(finding.importance, topic.highest_importance);
      rate_by_time(finding, survey);
      finding.is_rated_down = finding.importance < importance_of(finding.share_of_all);
    }
    std::ranges::stable_sort(findings, std::greater(), &Finding::share_of_all);
  };
  rank();
  findings = summed_over_kernels(findings, survey.profile());
  rank();
  const auto matters = [](const Finding& finding) {
    return finding.share_of_all >= least_share_of_all || finding.importance > Importance::negligible;
  };
  if (std::ranges::none_of(findings, matters)) findings.clear();
  return findings;
}

}  // namespace

std::vector<Finding> findings_in(const Survey& survey) {
  std::vector<Finding> findings;
  for (const Topic* topic : all_topics())
    std::ranges::move(findings_on(survey, *topic, findings), std::back_inserter(findings));
  std::ranges::stable_sort(findings, std::greater(), [&](const Finding& finding) {
    // Of those that gain nothing, the largest is the likeliest to be asked about.
    const bool gains = finding.importance > Importance::negligible;
    return std::pair(finding.importance, !finding.gain ? 0
                                         : gains       ? *finding.seconds_saved()
                                                       : finding.seconds_concerned());
  });
  return findings;
}

}  // namespace lanescope
