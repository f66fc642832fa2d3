// Threads that are inactive or predicated off, and the branches, loops and exits that idle them.
#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::threads {

const Topic& topic();

namespace kind {

// The effect says what the idle threads did, with {} for the place.
inline constexpr CauseKind partial_warp{.name = "partial_warp",
                                        .title = "partial warps",
                                        .happens = "The block size leaves a part of each block's last warp empty.",
                                        .remedy = "Make the block size a multiple of 32.",
                                        .effect = "the block size leaves their slots empty",
                                        .tint = Tint::inactive,
                                        .is_in_the_code = false,
                                        .makes_inactive = true};
inline constexpr CauseKind early_exit{.name = "early_exit",
                                      .title = "early exit",
                                      .happens = "Some threads end here, and their warps run on without them.",
                                      .remedy =
                                          "Launch only as many threads as there is work, or first gather the work into "
                                          "a list, so that it fills whole warps.",
                                      .effect = "they have ended at {}, and the warp runs on without them",
                                      .tint = Tint::inactive,
                                      .makes_inactive = true};
inline constexpr CauseKind branch{
    .name = "branch",
    .title = "divergent branch",
    .happens = "The threads of a warp go different ways here, and the warp runs each way in turn.",
    .remedy =
        "Let a warp's threads agree: group the data by case, or branch on the warp's index. Or move the costly work "
        "out of the branch.",
    .effect = "they took the other path at the branch on {}",
    .tint = Tint::inactive,
    .makes_inactive = true};
inline constexpr CauseKind loop{
    .name = "loop",
    .title = "uneven loop",
    .happens = "The threads of a warp leave this loop at different times, and wait for the last.",
    .remedy =
        "Give a warp's threads similar trip counts: sort or group the work by length, or let a whole warp share one "
        "long item.",
    .effect = "they have left the loop on {} and wait until the warp's last thread leaves it",
    .tint = Tint::inactive,
    .makes_inactive = true};
inline constexpr CauseKind unknown{
    .name = "unknown",
    .title = "unknown cause",
    .happens = "Threads are missing from here on, but the counts show no jump that split their warp.",
    .remedy = "Check that the profile has its SASS. If it has, please report this.",
    .effect = "the counts do not show why",
    .tint = Tint::inactive,
    .makes_inactive = true};
inline constexpr CauseKind predication{
    .name = "predication",
    .title = "predicated work",
    .happens = "Threads for which this condition is false still go through the instructions under it, with no effect.",
    .remedy = "Gather the threads that have work into the same warps, so that the other warps can skip it.",
    .effect = "the condition on {} is false for them, so they go through the instructions with no effect",
    .tint = Tint::predicated_off,
    .is_always_counted = true};

}  // namespace kind
}  // namespace lanescope::threads
