// What launches lose as a whole: occupancy, small grids, and instructions that are issued again.
#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::launch {

const Topic& topic();

namespace kind {

// The effect follows a percentage.
inline constexpr CauseKind low_occupancy{
    .name = "low_occupancy",
    .title = "low occupancy",
    .happens = "Few warps are resident, so there is little to run while one waits for memory.",
    .remedy =
        "If the kernel waits for memory, use less of what limits it. One that keeps its schedulers busy gains nothing.",
    .effect = "of the SMs' warp slots stay empty",
    .is_in_the_code = false};
inline constexpr CauseKind small_grid{
    .name = "small_grid",
    .title = "small grid",
    .happens = "The grid has fewer blocks than the GPU has multiprocessors.",
    .remedy = "Launch more and smaller blocks, batch several launches into one, or run them side by side on streams.",
    .effect = "of the multiprocessors get no block",
    .is_in_the_code = false};
inline constexpr CauseKind replay{
    .name = "replay",
    .title = "replayed instructions",
    .happens = "Instructions are issued more often than they are executed.",
    .remedy = "If constant misses explain it, keep the constants of a hot loop within a few kilobytes.",
    .effect = "of the kernel's issued instructions are repeats",
    .is_in_the_code = false};

}  // namespace kind
}  // namespace lanescope::launch
