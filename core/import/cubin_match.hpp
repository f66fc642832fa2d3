#pragma once

#include "core/machine_code/cubin.hpp"

namespace lanescope {

// The symbol of the cubin's function that Nsight Compute lists under this name, with this many instructions. An empty
// name is that of a callee, which it does not name. None if there is no such function, or several.
std::optional<std::string> matching_symbol(const Cubin& cubin, const std::string& name, std::size_t instructions);

}  // namespace lanescope
