// SASS as text, from nvdisasm.
#pragma once

#include <map>
#include <vector>

#include "core/support/files.hpp"

namespace lanescope {

// Each section's instructions, by the symbol that it is named after. Jump targets are offsets, not labels.
using Listing = std::map<std::string, std::vector<std::string>>;

// Without indices, all functions.
Listing disassemble(const fs::path& nvdisasm, const fs::path& cubin, const std::vector<std::size_t>& symbol_indices);
// The text form is the only one with offsets and the targets of indirect branches.
Listing parse_listing(std::string_view text);

}  // namespace lanescope
