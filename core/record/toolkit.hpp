// Finds the parts that recording needs. NVIDIA's are the user's own: their licence does not let us ship them.
#pragma once

#include <optional>

#include "core/support/files.hpp"

namespace lanescope {

// Each throws with cause and remedy.
fs::path find_collector();
fs::path find_nvdisasm();
fs::path find_cupti(int driver_version);

// The newest CUDA that the driver runs, as 1000 × major + 10 × minor. It does not start the driver, which is slow.
int driver_version();
// The first GPU's name. It starts the driver.
std::string first_gpu_name();

}  // namespace lanescope
