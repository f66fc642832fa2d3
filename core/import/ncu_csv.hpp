// The CSV that Nsight Compute prints, row by row.
#pragma once

#include <functional>

#include "core/model/profile.hpp"

namespace lanescope {

using Cells = std::vector<std::string_view>;

// Its log lines are passed over. It does not escape the quotes in a cell, so a line of source may come as several.
void for_each_row(std::string_view csv, const std::function<void(const Cells&)>& take);
// The same for each that ncu gives, with or without thousands separators. Throws if it is none.
std::uint64_t count_in(std::string_view cell);

}  // namespace lanescope
