#pragma once

#include "core/compare/comparison.hpp"

namespace lanescope {

// One line for each finding that went, came or stayed: "Gone: uneven loop, spmv.cu:24 (92% of the kernel)".
std::vector<std::string> finding_changes(const Comparison& comparison, const ComparedKernel& kernel);
// What makes the two less comparable than they look.
std::vector<std::string> caveats_on(const Comparison& comparison, const ComparedKernel& kernel);

}  // namespace lanescope
