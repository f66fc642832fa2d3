// What a profile must satisfy, wherever it comes from, so that no later step reads past an end or wraps a sum.
#pragma once

#include "core/profile/profile.hpp"

namespace lanescope {

// Throws std::runtime_error if an index or a length does not fit, and Error if a limit is passed.
void check_profile(const Profile& profile);
// Only the limits on sums.
void check_sums(const Profile& profile);

}  // namespace lanescope
