#pragma once

#include "core/profile/profile.hpp"
#include "core/record/binaries.hpp"

namespace lanescope {

// Joins counts with SASS, lines and sources. The counts get through, whatever else is missing.
Profile build_profile(const Spool& spool, const Binaries& binaries, const fs::path& sources_under = {});

}  // namespace lanescope
