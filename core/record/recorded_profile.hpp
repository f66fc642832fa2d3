#pragma once

#include "core/record/binaries.hpp"

namespace lanescope {

// Joins the spool's counts with SASS, lines and sources. The counts get through, whatever else is missing.
Profile recorded_profile(const Spool& spool, const Binaries& binaries, const fs::path& sources_under = {});

}  // namespace lanescope
