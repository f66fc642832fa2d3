#pragma once

#include <cstdint>
#include <string>

namespace lanescope::test {

// The source of a synthetic CUDA program with that many kernels, which are made of randomly nested control flow, calls
// and accesses. It prints a checksum for each, which does not depend on how the threads are scheduled.
std::string random_program(std::uint32_t seed, int kernels);

}  // namespace lanescope::test
