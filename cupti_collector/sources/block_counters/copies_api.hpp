#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cupti_collector/launches/gpu.hpp"
#include "cupti_collector/rewriting/kernel_copy.hpp"
#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// A kernel's copy in a context.
struct LoadedCopy {
  KernelCopy copy;
  void* function = nullptr;
};

// The GPU's memory, as far as the counters need it.
class ArenaMemory {
 public:
  virtual ~ArenaMemory() = default;

  // Zeroed memory that lasts as long as the context.
  virtual std::optional<std::uint64_t> allocate(std::size_t bytes) = 0;
  // These two are done when they return. They fail after a kernel has faulted.
  virtual bool read(std::uint64_t address, std::span<std::byte> into) = 0;
  virtual bool clear(std::uint64_t address, std::size_t bytes) = 0;
};

// The driver, as far as the copies of one context need it.
class CopiesApi : public ArenaMemory {
 public:
  // Loading and unloading wait for all running kernels. This sets the kernel's `cubin` and `copy`, or throws a Refusal.
  virtual LoadedCopy load(LoadedKernel& kernel, const Idle& idle) = 0;
  virtual void unload(const LoadedCopy& copy, const Idle& idle) = 0;
  // Gives the copy the original's attributes. Throws a Refusal if it cannot stand in for this launch.
  virtual void fit(const LoadedCopy& copy, const Launch& launch) = 0;
  // The kernels that the program has loaded, and so could launch while another runs.
  virtual std::vector<KernelPointer> loaded_kernels() = 0;
};

}  // namespace lanescope::collector
