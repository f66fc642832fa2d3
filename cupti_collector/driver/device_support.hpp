#pragma once

#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "cupti_collector/driver/imports.hpp"

namespace lanescope::collector {

// What is known of a GPU on which CUPTI has failed.
struct DeviceSupport {
  CUpti_Profiler_DeviceSupported_Params levels{};
  int compute_capability = 0;  // 70 for 7.0
  std::uint32_t cupti_version = 0;
  bool is_mig = false;
  bool is_under_mps = false;
};
DeviceSupport support_of(CUdevice device);

// With cause and remedy, if it lies in the GPU or in how that is set up. CUPTI's own error often names a lack of
// permission in these cases.
std::optional<std::string> why_unsupported(const DeviceSupport& support);

// Which hardware counters it has. This fails without permission, and while another profiler holds them.
std::expected<std::vector<std::uint8_t>, CUptiResult> available_counters(CUcontext context);

}  // namespace lanescope::collector
