#pragma once

#include "core/profile/profile.hpp"

namespace lanescope::test {

// Compares every count of every instruction with `ncu --page source --csv --print-source sass`.
// Returns how many counts it compared.
std::size_t expect_counts_as_in_ncu(const Profile& profile, std::string_view csv);

}  // namespace lanescope::test
