#pragma once

#include <string>

namespace lanescope {

// A function inside a kernel's section is named $KERNEL$FUNCTION. Of such a symbol this is the last part.
std::string own_symbol(const std::string& symbol);
std::string demangled(const std::string& symbol);
// For lists and captions: without return type and parameters, and abridged if it is long.
std::string short_name(const std::string& symbol);

}  // namespace lanescope
