// Counts, launches and devices in plain words.
#pragma once

#include "core/analysis/counts.hpp"
#include "core/analysis/kernel_time.hpp"

namespace lanescope {

// "1.3" or "32". It never rounds a part to 0 or to 32.
std::string describe_threads(double threads);
// "3 launches", "measured 37 of 10,000 launches", or "6 launches (4 counted, 2 timed)"
std::string describe_launches(const Kernel& kernel);
// "counted by CUPTI, as it is in a graph". Empty if the profile does not say.
std::string describe_engines(const Kernel& kernel);
// "blocks of 48, 3 launches"
std::string describe_shape(const Shape& shape);
// "16×16"
std::string describe_size(const Dim3& size, std::string_view times = "×");
// "blocks of 16×16"
std::string describe_blocks(const Kernel& kernel);
// "1,400 warp instructions; warp execution efficiency 46.9%, non-predicated 46.3%"
std::string describe_efficiency(const Counts& counts);
// The same, and "; branch efficiency 3.1%" if it has branches.
std::string describe_efficiency(const KernelCounts& counts);
// "0.5", or "1,234"
std::string describe_average(double count);
// "Across 4 processes: 1,200 (rank 3) to 2,000 (rank 0) warp instructions, …". Empty if there was only one.
std::string describe_spread(const KernelCounts& counts);
// "./spmv big.mtx, recorded 2027-01-02 17:49 UTC"
std::string describe_run(const Run& run);
// "NVIDIA H200 (sm_90)"
std::string describe_device(const Device& device);

}  // namespace lanescope
