#pragma once

#include "core/model/profile.hpp"

namespace lanescope::test {

struct SyntheticSize {
  std::uint32_t kernels = 0;
  std::uint32_t instructions = 0;  // in each, four to a line
  std::uint32_t files = 1;         // over which each kernel's lines are spread
};

// It repeats the instructions and counts of a recorded example.
Profile synthetic_profile(SyntheticSize size);

}  // namespace lanescope::test
