// Where a kernel's warps spend their time, and what they wait for.
#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::waiting {

const Topic& topic();

// In the order of Wait. The effect follows "its warps".
inline constexpr std::array<CauseKind, wait_names.size()> kinds{{
    {.name = "hot_instructions",
     .title = "many instructions",
     .happens = "Warps are ready to run here, and take turns at the schedulers.",
     .remedy = "Only fewer instructions help: move work out of the loop, or use a cheaper form.",
     .effect = "running",
     .tint = Tint::working},
    {.name = "arithmetic_wait",
     .title = "wait for arithmetic",
     .happens = "Warps wait for the result of an earlier instruction, or for a busy arithmetic unit.",
     .remedy =
         "Give each thread independent work to do meanwhile, or use cheaper arithmetic, such as float for double.",
     .effect = "waiting for arithmetic",
     .tint = Tint::arithmetic},
    {.name = "memory_wait",
     .title = "wait for memory",
     .happens = "Warps wait for this access to memory.",
     .remedy = "Move fewer bytes, reuse them from registers or shared memory, or start several loads before using one.",
     .effect = "waiting for memory",
     .tint = Tint::excess},
    {.name = "barrier_wait",
     .title = "wait at a barrier",
     .happens = "Warps wait here for the slowest warp of their block, or for a fence.",
     .remedy = "Spread the work before it evenly over the warps, synchronise less often, or use smaller blocks.",
     .effect = "waiting at a barrier",
     .tint = Tint::local},
    {.name = "instruction_wait",
     .title = "wait for instructions",
     .happens = "Warps wait for a branch to be decided, or for their next instruction to be fetched.",
     .remedy = "Branch less often, as by unrolling a short loop. If the hot code is very long, unroll less.",
     .effect = "waiting for instructions",
     .tint = Tint::fetching},
}};

}  // namespace lanescope::waiting
