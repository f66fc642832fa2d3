#pragma once

#include <memory>
#include <span>

#include "cupti_collector/spool/records.hpp"

namespace lanescope::collector {

// A kernel as it is loaded in one context.
struct LoadedKernel {
  std::string device;
  std::string symbol;
  Resources resources;
  // Set if its module has device functions that several kernels may call, as with -rdc or -G.
  const void* shared_module = nullptr;
  std::optional<std::uint32_t> cubin;  // CUPTI tells it only with the first counts
  bool launched = false;
};
using KernelPointer = std::shared_ptr<LoadedKernel>;

inline bool may_share_functions(const LoadedKernel& one, const LoadedKernel& other) {
  return &one != &other && one.shared_module != nullptr && one.shared_module == other.shared_module;
}

struct Launch {
  KernelPointer kernel;
  Dim3 grid{};
  Dim3 block{};
  std::uint32_t dynamic_shared_bytes = 0;

  [[nodiscard]] Shape shape() const {
    return {.block = block, .launches = 1, .grids = {{grid, dynamic_shared_bytes, 1}}};
  }
};

// What one call hands to a stream: a kernel, or the kernels of a graph.
struct Submission {
  std::span<const Launch> launches;
  std::uint64_t stream = 0;
  bool has_unknown_launches = false;  // a graph's conditional nodes
};

}  // namespace lanescope::collector
