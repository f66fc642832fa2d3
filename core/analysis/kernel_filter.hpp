#pragma once

#include "core/profile/profile.hpp"

namespace lanescope {

// The kernels in whose name or symbol a POSIX extended regular expression is found; all of them for an empty one.
// Those that lose the most thread slots come first. Throws if there is none.
std::vector<std::size_t> choose_kernels(const Profile& profile, const std::string& pattern = {});

}  // namespace lanescope
