// What can be told from an imported kernel's SASS about things that Nsight Compute does not say.
#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

// An optimised kernel never moves a register to itself.
bool looks_like_a_debug_build(const Code& code);

// Nsight Compute 2020 counts only the threads that are predicated on. Those of an instruction without a guard are all
// that are active, and a basic block has the same ones throughout.
void work_out_active_threads(const Code& code, Columns& counts);

}  // namespace lanescope
