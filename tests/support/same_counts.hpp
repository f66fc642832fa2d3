#pragma once

#include "core/model/profile.hpp"

namespace lanescope::test {

// Expects each kernel of `peer`, an import from Nsight Compute, to have the same launches, opcodes and counts in
// `ours`. Returns how many counts it compared.
std::size_t expect_same_counts(const Profile& ours, const Profile& peer);

}  // namespace lanescope::test
