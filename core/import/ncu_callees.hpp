#pragma once

#include <functional>
#include <vector>

#include "core/import/ncu_launches.hpp"

namespace lanescope {

// Nsight Compute 2026 prints each separately compiled function like a launch, before the kernel that called it, and may
// print it again afterwards. This moves each such table into its caller's launch, once.
void join_callees(std::vector<NcuLaunch>& tables, const std::function<bool(const NcuLaunch&)>& is_kernel);

// For a page without a list of its kernels.
bool looks_like_a_kernel(const NcuLaunch& table);

}  // namespace lanescope
