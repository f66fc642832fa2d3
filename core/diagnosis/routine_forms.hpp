// Losses that arise in the math library or the compiler's routines, and not in the user's own branches or arrays.
#pragma once

#include "core/diagnosis/cause.hpp"
#include "core/sass/data_flow.hpp"

namespace lanescope {

// If the instruction is in such a routine, or is the test that leads to its slow path. Else null.
const CauseForm* routine_form_at(DataFlow& flow, std::uint32_t instruction);

// Moves a cause that lies in a routine to the call that leads there.
void move_to_caller(Cause& cause, const KernelCounts& counts);

}  // namespace lanescope
