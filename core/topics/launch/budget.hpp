// Where a launch's warp instructions go, and what its hardware counters say.
#pragma once

#include "core/analysis/counts.hpp"
#include "core/analysis/hardware_counters.hpp"

namespace lanescope {

// Warp instructions of SASS in an average launch. Each whole is exactly the sum of its parts.
struct Budget {
  struct Reissues {
    std::uint64_t after_constant_misses = 0;
    std::uint64_t unexplained = 0;

    [[nodiscard]] std::uint64_t all() const { return after_constant_misses + unexplained; }
  };

  std::uint64_t least = 0;  // if the threads that work were packed into full warps
  std::uint64_t inactive = 0;
  std::uint64_t predicated_off = 0;
  std::optional<Reissues> reissues;  // with hardware counters, which then also give the sum of the three above
  double against_first_run = 1;      // that sum, over what the first run executed

  [[nodiscard]] std::uint64_t executed() const { return least + inactive + predicated_off; }
  [[nodiscard]] std::uint64_t issued() const { return executed() + reissues.value().all(); }
  [[nodiscard]] double replayed_share() const { return Counts::ratio(reissues.value().all(), issued()); }
};

// The kernel must have run.
Budget budget_of(const KernelCounts& counts);

}  // namespace lanescope
