// Links from some code to the lines at which it is inlined.
#pragma once

#include <variant>

#include "core/analysis/lines.hpp"

namespace lanescope {

struct Link {
  std::string text;
  std::variant<std::uint32_t, Place> target;  // an instruction, or a line
};

// An instruction's line, then its call sites, outwards.
std::vector<Link> chain_links(const Profile& profile, const Code& code, std::uint32_t instruction);
// The lines that call this one, each with its share of the line's instructions, the largest first.
std::vector<Link> call_site_links(const Profile& profile, const KernelCounts& counts, const Line& line);

}  // namespace lanescope
