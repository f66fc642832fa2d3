#pragma once

#include <cuda.h>

#include "cupti_collector/driver/loaded_kernels.hpp"
#include "cupti_collector/driver/modules.hpp"
#include "cupti_collector/sources/block_counters/copies_api.hpp"

namespace lanescope::collector {

// The real driver behind a BlockSource.
class CudaCopies final : public CopiesApi {
 public:
  CudaCopies(CUcontext context, const Device& device, Modules& modules, LoadedKernels& kernels)
      : context_(context), device_(device), modules_(modules), kernels_(kernels) {}

  LoadedCopy load(LoadedKernel& kernel, const Idle& idle) override;
  void unload(const LoadedCopy& copy, const Idle& idle) override;
  void fit(const LoadedCopy& copy, const Launch& launch) override;
  std::vector<KernelPointer> loaded_kernels() override;

  std::optional<std::uint64_t> allocate(std::size_t bytes) override;
  bool read(std::uint64_t address, std::span<std::byte> into) override;
  bool clear(std::uint64_t address, std::size_t bytes) override;

 private:
  Transfer share_constants(const KernelCopy::Constants& constants, CUmodule original, CUmodule copy);
  void require_same_residency(CUfunction original, CUfunction copy, const Launch& launch) const;

  CUcontext context_;
  const Device& device_;
  Modules& modules_;
  LoadedKernels& kernels_;
  CUstream stream_ = nullptr;  // ours, which waits for none of the program's
};

}  // namespace lanescope::collector
