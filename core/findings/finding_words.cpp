#include "core/findings/finding_words.hpp"

#include <fmt/format.h>

#include "core/analysis/descriptions.hpp"
#include "core/support/text.hpp"

namespace lanescope {

std::string_view describe(Finding::Importance importance) {
  return std::array{"negligible", "minor", "moderate", "major"}.at(static_cast<std::size_t>(importance));
}

FindingWords words_for(const Finding& finding, const Profile& profile) {
  const Kernel& kernel = profile.kernels[finding.kernel];
  const KindWords& words = words_for(finding.cause.kind);
  std::string what(words.happens);
  if (finding.cause.kind == CauseKind::partial_warp && !kernel.shapes.front().shape.grids.empty())
    what = fmt::format("{} It runs in {}.", what, describe_blocks(kernel));
  if (finding.cause.kind == CauseKind::predication && !finding.cause.exact) {
    what = "Threads go through this with no effect, under a condition that could not be traced.";
  }
  return {
      what,
      fmt::format(
          "It is {} in this run: it idles {}{} of the kernel's thread slots, and {} of all. A fix saves at most {}{}.",
          describe(finding.importance()), finding.is_estimate() ? "an estimated " : "",
          percent(finding.share_of_kernel()), percent(finding.share_of_slots),
          counted(finding.most_warp_instructions_saved(), "warp instruction"),
          finding.is_sampled ? " in the measured launches" : ""),
      std::string(remedy_for(finding.cause))};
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
  return fmt::format("Nothing worth fixing: {}.", amount);
}

}  // namespace lanescope
