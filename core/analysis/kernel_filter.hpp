#pragma once

#include <span>

#include "core/model/profile.hpp"

namespace lanescope {

// The kernels that a KernelPattern matches; all of them for an empty one. Throws if there is none.
std::vector<std::size_t> choose_kernels(const Profile& profile, const std::string& pattern = {});
// Whether a ranking of these kernels rests on samples.
bool is_estimate(const Profile& profile, std::span<const std::size_t> kernels);

// The kernel with only the launches of one of its block shapes.
Kernel with_only_shape(Kernel kernel, std::size_t shape);
// Likewise for a whole profile. `block` is such as 256 or 16x16; if it is empty, all stay. Throws if none is left.
Profile with_only_block(Profile profile, const std::string& block);

}  // namespace lanescope
