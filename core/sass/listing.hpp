// SASS as text, from nvdisasm.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace lanescope {

// Each section's instructions, by the symbol that it is named after. Branch targets are offsets, not labels.
using Listing = std::map<std::string, std::vector<std::string>>;

// The text form is the only one with offsets and the targets of indirect branches.
Listing parse_listing(std::string_view text);

}  // namespace lanescope
