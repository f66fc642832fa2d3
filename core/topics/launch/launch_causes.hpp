#pragma once

#include "core/diagnosis/cause.hpp"
#include "core/topics/launch/occupancy.hpp"

namespace lanescope {

// Low occupancy, a small grid, and replays. Each loses the share of the warp instructions that it leaves empty or
// repeats.
std::vector<Cause> launch_causes(const KernelCounts& counts, const Device& device);

// That of the block shape which ran the most instructions.
std::optional<Residency> main_residency(const KernelCounts& counts, const Device& device);

}  // namespace lanescope
