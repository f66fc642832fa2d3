#pragma once

#include "ui/scene/sass_listing.hpp"

namespace lanescope::ui {

// For the branches that ran. Short ones lie next to the code; where lanes run out, those that never split are left out.
std::vector<BranchArrow> branch_arrows(const SassListing& listing, const KernelCounts& counts);

}  // namespace lanescope::ui
