#pragma once

#include "core/compare/comparison.hpp"

namespace lanescope {

// "multiply: 8.8 times as fast", or without times, "multiply: better"
std::string headline_of(const ComparedKernel& kernel);
// A dash if the kernel is not on that side.
std::string describe_side(const ComparedKernel& kernel, const Change& change, Side side);

// One line for each finding that went, came or stayed: "Gone: uneven loop, spmv.cu:24 (92% of the kernel)".
std::vector<std::string> finding_changes(const Comparison& comparison, const ComparedKernel& kernel);
// What makes the two less comparable than they look.
std::vector<std::string> caveats_on(const Comparison& comparison, const ComparedKernel& kernel);

}  // namespace lanescope
