#pragma once

#include <string>
#include <vector>

namespace lanescope {

constexpr std::size_t max_name_bytes = std::size_t{256} << 20;

// A function inside a kernel's section is named $KERNEL$FUNCTION. Of such a symbol this is the last part.
std::string own_symbol(const std::string& symbol);
std::string demangled(const std::string& symbol);
// For lists and captions: without return type and parameters, and abridged if it is long.
std::string short_name(const std::string& symbol);
// "a, b, c", or the first twenty "and more"
std::string list_kernel_names(const std::vector<std::string>& symbols);

}  // namespace lanescope
