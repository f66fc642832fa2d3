#pragma once

#include <optional>
#include <string>

namespace lanescope {

// The C++ name behind a symbol, or the symbol itself if it is not mangled. None if the name is longer than `max_bytes`:
// a symbol can refer back to its own parts, so that a few hundred bytes demangle to terabytes.
std::optional<std::string> demangle(const std::string& symbol, std::size_t max_bytes);

}  // namespace lanescope
