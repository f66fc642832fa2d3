#include "core/topics/launch/launch_causes.hpp"

#include "core/topics/launch/budget.hpp"
#include "core/topics/launch/topic.hpp"

namespace lanescope {
namespace {

// A shorter launch takes a few microseconds, whatever its shape.
constexpr std::uint64_t fewest_instructions_a_launch = 100'000;
// From here on, more warps seldom make a kernel faster.
constexpr double enough_occupancy = 1.0 / 3;

}  // namespace

std::optional<Residency> main_residency(const KernelCounts& counts, const Device& device) {
  const std::vector<ShapeCounts>& shapes = counts.kernel().shapes;
  const auto instructions = [&](const ShapeCounts& shape) {
    return counts.of_shape(&shape - shapes.data()).warp_instructions();
  };
  const auto main = shapes.size() == 1 ? shapes.begin() : std::ranges::max_element(shapes, {}, instructions);
  return main == shapes.end() ? std::nullopt : residency_of(main->shape, device);
}

std::vector<Cause> launch_causes(const KernelCounts& counts, const Device& device) {
  const Counts& total = counts.total();
  if (Counts::ratio(total.warp_instructions(), counts.kernel().measured_launches()) < fewest_instructions_a_launch)
    return {};
  std::vector<Cause> causes;
  const auto add = [&](const CauseKind& kind, double share) {
    const auto lost = static_cast<std::uint64_t>(share * static_cast<double>(total.warp_instructions()));
    causes.push_back({&kind, 0, lost, total.weighted(lost)});
  };
  if (const std::optional<Residency> residency = main_residency(counts, device);
      residency && !residency->waves.empty()) {
    const Waves& waves = residency->waves.front();
    const double busy = Counts::ratio(volume(waves.grid.size), residency->multiprocessors);
    if (busy < 0.9) add(launch::kind::small_grid, 1 - busy);
    // With less than a wave, room for more blocks would stay empty.
    if (waves.count > 1 && waves.blocks_per_sm == residency->blocks && residency->occupancy() < enough_occupancy)
      add(launch::kind::low_occupancy, 1 - residency->occupancy());
  }
  if (const Budget budget = budget_of(counts); budget.reissues) add(launch::kind::replay, budget.replayed_share());
  return causes;
}

}  // namespace lanescope
