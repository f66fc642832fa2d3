#pragma once

#include <string>

namespace lanescope {

std::string demangled(const std::string& symbol);
// For lists and captions: without return type and parameters, and abridged if it is long.
std::string short_name(const std::string& symbol);

}  // namespace lanescope
