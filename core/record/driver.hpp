// What `lanescope` itself asks of the NVIDIA driver. Each throws with cause and remedy.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lanescope {

constexpr int oldest_cuda = 12040;

// The newest CUDA that the driver runs, as 1000 × major + 10 × minor. It does not start the driver, which is slow.
int driver_version();

// These start the driver.
std::string describe_gpus();               // throws if none can be measured
std::vector<std::string> kinds_of_gpus();  // such as sm_90, in the order of their numbers
std::uint32_t run_trial_kernel(int gpu);   // returns what it has computed

}  // namespace lanescope
