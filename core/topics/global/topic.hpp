// Scattered accesses to global memory, and the use of local memory.
#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::global {

const Topic& topic();

namespace kind {

// The effect follows an amount of sectors.
inline constexpr CauseKind scattered_access{
    .name = "scattered_access",
    .title = "scattered access",
    .happens = "A warp's addresses lie apart, and memory moves whole sectors of 32 bytes.",
    .remedy = "Give neighbouring threads neighbouring, aligned addresses, or go through a tile in shared memory.",
    .tint = Tint::excess};
inline constexpr CauseKind local_memory{.name = "local_memory",
                                        .title = "local memory",
                                        .happens = "Data that could be in registers lives in memory.",
                                        .remedy =
                                            "Index a thread's arrays with constants only, as by unrolling. If "
                                            "registers spill (nvcc -Xptxas -v), allow more of them.",
                                        .effect = " of local memory",
                                        .tint = Tint::local};

}  // namespace kind
}  // namespace lanescope::global
