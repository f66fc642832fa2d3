#include "cupti_collector/driver/device_support.hpp"

#include "cupti_collector/driver/device.hpp"

namespace lanescope::collector {

DeviceSupport support_of(CUdevice device) {
  const Device described = describe_device(device);
  DeviceSupport support{.levels = {LANESCOPE_SIZE_UP_TO(CUpti_Profiler_DeviceSupported_Params, api), nullptr, device},
                        .compute_capability = 10 * described.compute_major + described.compute_minor,
                        .cupti_version = api.cupti_version,
                        .is_mig = described.name.contains(" MIG ")};
  support.levels.api = CUPTI_PROFILER_SASS_METRICS;
  api.cuptiProfilerDeviceSupported(&support.levels);
  int under_mps = 0;
  api.cuDeviceGetAttribute(&under_mps, CU_DEVICE_ATTRIBUTE_MPS_ENABLED, device);
  support.is_under_mps = under_mps != 0;
  return support;
}

std::expected<std::vector<std::uint8_t>, CUptiResult> available_counters(CUcontext context) {
  CUpti_Profiler_GetCounterAvailability_Params query{
      LANESCOPE_SIZE_UP_TO(CUpti_Profiler_GetCounterAvailability_Params, pCounterAvailabilityImage), nullptr, context};
  CUptiResult result = api.cuptiProfilerGetCounterAvailability(&query);
  std::vector<std::uint8_t> image(query.counterAvailabilityImageSize);
  query.pCounterAvailabilityImage = image.data();
  if (result == CUPTI_SUCCESS) result = api.cuptiProfilerGetCounterAvailability(&query);
  if (result != CUPTI_SUCCESS) return std::unexpected(result);
  return image;
}

std::optional<std::string> why_unsupported(const DeviceSupport& support) {
  const auto& levels = support.levels;
  const auto rules_out = [](CUpti_Profiler_Support_Level level) {
    return level == CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED || level == CUPTI_PROFILER_CONFIGURATION_DISABLED;
  };
  const bool is_volta = support.compute_capability >= 70 && support.compute_capability < 75;
  if (is_volta && support.cupti_version >= cupti_13_0)
    return "CUPTI 13 does not support Volta GPUs. Name the libcupti.so of CUDA 12.6 to 12.9 in LANESCOPE_CUPTI.";
  if (rules_out(levels.architecture))
    return "This CUPTI does not support this GPU. If the GPU is newer than it, name a newer one in LANESCOPE_CUPTI.";
  if (levels.vGpu == CUPTI_PROFILER_CONFIGURATION_DISABLED)
    return "Profiling is turned off for this virtual GPU. Ask the host's administrator to set enable_profiling=1 for "
           "it.";
  if (rules_out(levels.vGpu))
    return "This virtual GPU cannot be profiled. Record on a GPU that is passed through whole.";
  if (rules_out(levels.confidentialCompute))
    return "Confidential computing blocks profiling. Record with the GPU in devtools mode, or with that feature off.";
  if (rules_out(levels.sli)) return "A GPU in an SLI group cannot be profiled. Turn SLI off.";
  if (rules_out(levels.cmp)) return "NVIDIA's mining cards (CMP) cannot be profiled. Record on another GPU.";
  if (rules_out(levels.wsl)) {
    return "This GPU cannot be profiled under WSL as it is set up. Update the Windows driver, and allow access to the "
           "performance counters in the NVIDIA Control Panel, under Developer.";
  }
  if (support.is_under_mps) return "CUPTI could not measure under MPS. Record with the MPS daemon stopped.";
  if (support.is_mig) {
    return "CUPTI could not measure on this MIG instance. Record on a compute instance that has its GPU instance to "
           "itself and may be profiled, or on a whole GPU.";
  }
  return std::nullopt;
}

}  // namespace lanescope::collector
