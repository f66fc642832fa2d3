// What one warp's access to memory costs, by the rules that CUPTI's SASS metrics follow. They are not documented, and
// were fitted to its counts for tests/data/accesses.cu.
#pragma once

#include <array>
#include <cstdint>

#include "core/model/metrics.hpp"
#include "cupti_collector/rewriting/accesses.hpp"

namespace lanescope::collector {

// The address of each thread with bit 0 set, or 0 if it takes no part.
using Row = std::array<std::uint32_t, warp_size>;
using Costs = PerMetric<std::uint32_t>;

// `other` has the space of each thread for a generic access, and the source for the target of a copy.
void add_costs(Costs& costs, const Access& access, const Row& addresses, const Row& other);

}  // namespace lanescope::collector
