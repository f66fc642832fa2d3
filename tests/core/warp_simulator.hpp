// Random structured programs, and a warp that runs them and knows why each of its idle threads is idle. The code has
// the shape that ptxas gives it; the counts are synthetic.
#pragma once

#include <random>

#include "core/topics/threads/tracing.hpp"

namespace lanescope::test {

struct SimulatedKernel {
  Kernel kernel;
  std::map<std::pair<const CauseKind*, std::uint32_t>, std::uint64_t> true_charges;  // by kind and line
};

// A long one has no exits, so that threads reach its end.
SimulatedKernel simulate_random_kernel(std::mt19937& random, int statements);

}  // namespace lanescope::test
