#include "core/findings/finding_words.hpp"

#include <fmt/format.h>

#include "core/analysis/descriptions.hpp"
#include "core/causes/launches.hpp"
#include "core/causes/memory.hpp"
#include "core/launch/launch_words.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

std::string what_happens(const Finding& finding, const Survey& survey) {
  const Cause& cause = finding.cause;
  const KernelCounts& counts = survey.of(finding.kernel).counts;
  const Kernel& kernel = counts.kernel();
  std::string happens(words_for(cause.kind).happens);
  if (cause.kind == CauseKind::partial_warp && !kernel.shapes.front().shape.grids.empty())
    return fmt::format("{} It runs in {}.", happens, describe_blocks(kernel));
  if (cause.kind == CauseKind::predication && !cause.exact)
    return "Threads go through this with no effect, under a condition that could not be traced.";
  if (cause.topic() == Topic::shared || cause.topic() == Topic::global)
    return fmt::format("{}. {}", capitalised(describe_memory_cause(cause)), happens);
  if (cause.kind == CauseKind::low_occupancy) {
    return fmt::format("{} It has {}.", happens,
                       describe_occupancy(main_residency(counts, survey.profile().devices[kernel.device]).value()));
  }
  return happens;
}

std::string cost_of(const Finding& finding) {
  const Topic topic = finding.cause.topic();
  const std::string share = (finding.is_estimate() ? "an estimated " : "") + percent(finding.share_of_kernel);
  if (finding.cause.kind == CauseKind::replay) return share + " of the kernel's issued instructions are repeats";
  if (finding.cause.kind == CauseKind::small_grid) return share + " of the multiprocessors get no block";
  if (topic == Topic::launch) return share + " of the places for warps stay empty";
  std::string cost =
      fmt::format("it {} {} of the kernel's {}s, and {} of all", topic == Topic::threads ? "idles" : "wastes", share,
                  unit_of(topic), percent(finding.share_of_all));
  if (topic != Topic::threads || finding.most_warp_instructions_saved() == 0) return cost;
  return fmt::format("{}. A fix saves at most {}{}", cost,
                     counted(finding.most_warp_instructions_saved(), "warp instruction"),
                     finding.is_sampled ? " in the measured launches" : "");
}

}  // namespace

std::string_view describe(Finding::Importance importance) {
  return std::array{"negligible", "minor", "moderate", "major"}.at(static_cast<std::size_t>(importance));
}

std::string describe_title(const Finding& finding) {
  const Cause& cause = finding.cause;
  const std::string title(words_for(cause.kind).title);
  return cause.kind == CauseKind::bank_conflict ? describe_ways({cause.ideal, cause.lost}) + ' ' + title : title;
}

FindingWords words_for(const Finding& finding, const Survey& survey) {
  std::string how_much = fmt::format("It is {} in this run: {}.", describe(finding.importance), cost_of(finding));
  if (finding.kernel_seconds && survey.seconds() > 0) {
    how_much += fmt::format(" The kernel takes {}, {} of the measured time.", describe_time(*finding.kernel_seconds),
                            percent(*finding.kernel_seconds / survey.seconds()));
  }
  return {what_happens(finding, survey), how_much, std::string(remedy_for(finding.cause))};
}

std::string describe_no_findings(const Survey& survey) {
  std::uint64_t lost = 0;
  std::uint64_t slots = 0;
  bool can_judge_blue = true;
  for (const std::size_t index : survey.kernels()) {
    const Kernel& kernel = survey.profile().kernels[index];
    const Counts& total = survey.total_of(index);
    lost += total.weighted_lost();
    slots += total.weighted_slots();
    if (total.ran() && (!total[Metric::predicated_on] || kernel.code.sass.front().empty())) can_judge_blue = false;
  }
  if (slots == 0) return "No launch was measured.";
  const double share = Counts::ratio(lost, slots);
  if (!can_judge_blue) {
    return fmt::format(
        "Nothing worth fixing among inactive threads, which have {} of the slots. Predicated-off threads could not be "
        "judged.",
        percent(share, 1));
  }
  std::string amount = lost == 0 ? "no thread slot is lost" : percent(share, 1) + " of the thread slots are lost";
  if (share > 0.05) amount += ", in many small parts";
  return fmt::format("Nothing worth fixing{}: {}.", survey.findings().empty() ? "" : " among idle threads", amount);
}

}  // namespace lanescope
