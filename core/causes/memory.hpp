// Bank conflicts, scattered accesses and local memory. Unlike idle threads, they cost on the line that causes them.
#pragma once

#include "core/causes/explanation.hpp"

namespace lanescope {

// The largest first. Accesses without a line are summed, as an unrolled loop has hundreds of one kind.
std::vector<Cause> memory_causes(const KernelCounts& counts);

// "4,224 wavefronts, 3,968 of them avoidable"
std::string describe_traffic(const Counts& counts, Topic topic);
// "32-way bank conflict: 4,096 wavefronts where 128 would do"
std::string describe_memory_cause(const Cause& cause);
Explanation explain_memory(const KernelCounts& counts, Topic topic, std::span<const std::uint32_t> instructions);

}  // namespace lanescope
