// Bank conflicts in shared memory.
#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::shared {

const Topic& topic();

namespace kind {

inline constexpr CauseKind bank_conflict{
    .name = "bank_conflict",
    .title = "bank conflict",
    .happens = "A warp's threads want different words of one bank, and take turns.",
    .remedy =
        "Give neighbouring threads neighbouring words, or make the stride odd, as by padding a tile's rows by one.",
    .tint = Tint::excess};

}  // namespace kind
}  // namespace lanescope::shared
