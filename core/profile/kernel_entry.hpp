// A kernel's code and counts, as JSON. They are nearly all of a profile, so this has to be quick.
#pragma once

#include "core/profile/profile.hpp"

namespace lanescope {

std::string encode_kernel_entry(const Kernel& kernel);
// Fills in a kernel that has its shapes from the index. Throws std::exception if the text does not fit.
void decode_kernel_entry(const std::string& text, Kernel& kernel);

// Throws unless it is JSON that is not nested too deeply, which other parsers would follow to the end of their stack.
void check_nesting(const std::string& text);

}  // namespace lanescope
