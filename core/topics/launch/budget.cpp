#include "core/topics/launch/budget.hpp"

#include <cmath>

namespace lanescope {
namespace {

std::uint64_t rounded(double count) { return static_cast<std::uint64_t>(std::llround(std::max(0.0, count))); }

}  // namespace

Budget budget_of(const KernelCounts& counts) {
  const Kernel& kernel = counts.kernel();
  const Counts& total = counts.total();
  const double first_run =
      Counts::ratio(total.warp_instructions(), std::max<std::uint64_t>(1, kernel.measured_launches()));
  const double executed = per_launch(kernel, counter::executed).value_or(first_run);

  Budget budget{.inactive = rounded(executed * total.share_of_slots(total.inactive())),
                .against_first_run = executed / first_run};
  budget.predicated_off = rounded(executed * total.share_of_slots(total.lost())) - budget.inactive;
  budget.least = rounded(executed) - budget.inactive - budget.predicated_off;
  if (const std::optional<double> issued = per_launch(kernel, counter::issued)) {
    // A miss is issued again at least once. No counter says how much more often.
    const std::uint64_t again = rounded(*issued - executed);
    const std::uint64_t misses = std::min(again, rounded(per_launch(kernel, counter::constant_misses).value_or(0)));
    budget.reissues = {misses, again - misses};
  }
  return budget;
}

}  // namespace lanescope
