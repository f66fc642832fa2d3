#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace lanescope {

// The positions, in both texts, of the lines that an edit from one to the other keeps. Lines go by their hashes.
std::vector<std::array<std::size_t, 2>> common_lines(std::span<const std::size_t> old,
                                                     std::span<const std::size_t> recent);

}  // namespace lanescope
