#include "ui/scene/branch_arrows.hpp"

#include "core/sass/instruction.hpp"

namespace lanescope::ui {

std::vector<BranchArrow> branch_arrows(const SassListing& listing, const KernelCounts& counts) {
  const Code& code = counts.kernel().code;
  std::vector<BranchArrow> arrows;
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    const Instruction instruction(code.sass[i]);
    if (instruction.flow() != Instruction::Flow::branch && instruction.flow() != Instruction::Flow::indirect_branch)
      continue;
    const Counts own = counts.of(i);
    for (const std::uint32_t offset : instruction.targets()) {
      const std::optional<std::uint32_t> target = code.instruction_at(offset, i);
      const std::optional<int> to = target && own.working() > 0 ? listing.row_of(*target) : std::nullopt;
      if (to) arrows.push_back({listing.row_of(i).value(), *to, own[Metric::divergent_branches] > 0U});
    }
  }
  std::ranges::stable_sort(arrows, {}, [](const BranchArrow& arrow) { return std::abs(arrow.to - arrow.from); });

  std::array<std::map<int, int>, 5> lanes;  // the first row of each arrow in it, by its last
  std::vector<BranchArrow> placed;
  for (BranchArrow arrow : arrows) {
    const int first = std::min(arrow.from, arrow.to);
    const int last = std::max(arrow.from, arrow.to);
    const auto* const lane = std::ranges::find_if(lanes, [&](const std::map<int, int>& taken) {
      const auto next = taken.lower_bound(first);
      return next == taken.end() || next->second > last;
    });
    if (lane == lanes.end() && !arrow.is_divergent) continue;
    arrow.lane = static_cast<int>(std::min(lane - lanes.begin(), std::ssize(lanes) - 1));
    arrow.shares_lane = lane == lanes.end();
    if (!arrow.shares_lane) lanes[arrow.lane][last] = first;
    placed.push_back(arrow);
  }
  std::ranges::stable_sort(placed, {}, &BranchArrow::is_divergent);  // so that those are drawn on top
  return placed;
}

}  // namespace lanescope::ui
