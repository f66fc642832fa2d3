// SASS names only the first register of a wide value. NVIDIA does not document how many follow, so these rules are
// tested against the life ranges that nvdisasm prints.
#pragma once

#include "core/sass/instruction.hpp"
#include "core/sass/operands.hpp"

namespace lanescope {

// In registers, for an operand that is not an address.
unsigned width_of_operand(const Instruction& instruction, const Operands& operands, std::size_t index);
// The bytes that each thread loads or stores.
unsigned bytes_of_access(const Instruction& instruction);
// These have two results.
bool is_texture_fetch(const Instruction& instruction);

}  // namespace lanescope
