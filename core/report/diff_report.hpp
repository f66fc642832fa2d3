#pragma once

#include "core/compare/comparison.hpp"

namespace lanescope {

std::string text_diff(const Comparison& comparison);
std::string json_diff(const Comparison& comparison);

}  // namespace lanescope
