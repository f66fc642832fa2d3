#include "cupti_collector/driver/occupancy.hpp"

#include <cuda_occupancy.h>

namespace lanescope::collector {
namespace {

constexpr int max_registers_per_thread = 255;
constexpr int shared_allocation_bytes = 128;

struct Demand {
  int block_size;
  int registers;
  int static_shared_bytes;
  int dynamic_shared_bytes;
};

cudaOccDeviceProp properties_of(const Device& device) {
  cudaOccDeviceProp properties;
  properties.computeMajor = device.compute_major;
  properties.computeMinor = device.compute_minor;
  properties.warpSize = warp_size;
  properties.numSms = device.limits.at("multiprocessors");
  properties.maxThreadsPerMultiprocessor = device.limits.at("threads_per_sm");
  properties.maxThreadsPerBlock = device.limits.at("threads_per_block");
  properties.regsPerMultiprocessor = device.limits.at("registers_per_sm");
  properties.regsPerBlock = device.limits.at("registers_per_block");
  properties.sharedMemPerMultiprocessor = device.limits.at("shared_bytes_per_sm");
  properties.sharedMemPerBlock = device.limits.at("shared_bytes_per_block");
  properties.sharedMemPerBlockOptin = device.limits.at("shared_bytes_per_block_opt_in");
  properties.reservedSharedMemPerBlock = device.limits.at("shared_bytes_reserved_per_block");
  return properties;
}

// None for a device that is newer than the header.
std::optional<Occupancy> occupancy_of(const Device& device, int shared_carveout, const Demand& launched) {
  const cudaOccDeviceProp properties = properties_of(device);
  const auto max_shared_bytes = static_cast<int>(properties.sharedMemPerBlockOptin);
  cudaOccResult result{};
  const auto calculate = [&](const Demand& demand) {
    cudaOccFuncAttributes attributes;
    attributes.maxThreadsPerBlock = properties.maxThreadsPerBlock;
    attributes.numRegs = demand.registers;
    attributes.sharedSizeBytes = demand.static_shared_bytes;
    attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    attributes.maxDynamicSharedSizeBytes = max_shared_bytes - demand.static_shared_bytes;
    attributes.numBlockBarriers = 1;
    cudaOccDeviceState state;
    state.carveoutConfig = shared_carveout;
    return cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &attributes, &state, demand.block_size,
                                                   demand.dynamic_shared_bytes) == CUDA_OCC_SUCCESS;
  };
  // Counts down from `last`, so that the steps end where the allocation units do.
  const auto sweep = [&](Demand demand, int Demand::* varied, int last, int step) {
    Occupancy::Steps steps;
    for (demand.*varied = last; demand.*varied > 0 && calculate(demand); demand.*varied -= step) {
      const int blocks = result.activeBlocksPerMultiprocessor;
      if (steps.empty() || steps.back().second != blocks) steps.emplace_back(demand.*varied, blocks);
    }
    std::ranges::reverse(steps);
    return steps;
  };

  if (!calculate(launched)) return std::nullopt;
  return Occupancy{result.activeBlocksPerMultiprocessor,
                   {{"registers", result.blockLimitRegs},
                    {"shared_memory", result.blockLimitSharedMem},
                    {"warps", result.blockLimitWarps},
                    {"blocks", result.blockLimitBlocks}},
                   sweep(launched, &Demand::block_size, properties.maxThreadsPerBlock, warp_size),
                   sweep(launched, &Demand::registers, max_registers_per_thread, 1),
                   sweep(launched, &Demand::dynamic_shared_bytes, max_shared_bytes - launched.static_shared_bytes,
                         shared_allocation_bytes),
                   sweep({launched.block_size, launched.registers, 0, 0}, &Demand::dynamic_shared_bytes,
                         max_shared_bytes, shared_allocation_bytes)};
}

}  // namespace

void add_occupancy(spool::Checkpoint& checkpoint) {
  for (KernelSums& kernel : checkpoint.kernels) {
    for (ShapeSums& counts : kernel.shapes) {
      Shape& shape = counts.shape;
      if (shape.occupancy || !shape.block) continue;
      shape.occupancy = occupancy_of(
          checkpoint.devices.at(kernel.device).device, kernel.resources.shared_carveout,
          {static_cast<int>(volume(*shape.block)), kernel.resources.registers, kernel.resources.static_shared_bytes,
           static_cast<int>(shape.grids.at(0).dynamic_shared_bytes)});
    }
  }
}

}  // namespace lanescope::collector
