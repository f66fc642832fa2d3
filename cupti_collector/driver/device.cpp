#include "cupti_collector/driver/device.hpp"

#include <format>

namespace lanescope::collector {

CUdevice current_device() {
  CUdevice device = 0;
  api.cuCtxGetDevice(&device);
  return device;
}

Device describe_device(CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    api.cuDeviceGetAttribute(&value, which, device);
    return value;
  };
  std::array<char, 256> name{};
  api.cuDeviceGetName(name.data(), name.size(), device);
  return {name.data(),
          attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
          attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          {
              {"multiprocessors", attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)},
              {"clock_khz", attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE)},
              {"memory_clock_khz", attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)},
              {"memory_bus_bits", attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)},
              {"singles_per_double", attribute(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)},
              {"blocks_per_sm", attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)},
              {"threads_per_sm", attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)},
              {"threads_per_block", attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)},
              {"registers_per_sm", attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR)},
              {"registers_per_block", attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)},
              {"shared_bytes_per_sm", attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)},
              {"shared_bytes_per_block", attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)},
              {"shared_bytes_per_block_opt_in", attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)},
              {"shared_bytes_reserved_per_block", attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)},
          }};
}

std::string uuid_of(CUdevice device) {
  CUuuid uuid{};
  api.cuDeviceGetUuid(&uuid, device);
  std::string digits;
  for (const unsigned char byte : uuid.bytes) digits += std::format("{:02x}", byte);
  return digits;
}

std::vector<std::size_t> parameter_sizes_of(CUfunction function) {
  std::vector<std::size_t> sizes;
  std::size_t offset = 0;
  for (std::size_t size = 0; api.cuFuncGetParamInfo(function, sizes.size(), &offset, &size) == CUDA_SUCCESS;)
    sizes.push_back(size);
  return sizes;
}

Resources resources_of(CUfunction function) {
  Resources resources;
  api.cuFuncGetAttribute(&resources.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function);
  api.cuFuncGetAttribute(&resources.static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  api.cuFuncGetAttribute(&resources.local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
  api.cuFuncGetAttribute(&resources.shared_carveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, function);
  return resources;
}

}  // namespace lanescope::collector
