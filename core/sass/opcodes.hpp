#pragma once

#include <string_view>

namespace lanescope {

// What the opcode's family does, in a sentence. Empty if it is not known.
std::string_view describe_opcode(std::string_view opcode);

}  // namespace lanescope
