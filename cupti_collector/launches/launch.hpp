#pragma once

#include <chrono>
#include <memory>

#include "core/machine_code/polling.hpp"
#include "core/model/profile.hpp"

namespace lanescope::collector {

using Seconds = std::chrono::duration<double>;

// A kernel as it is loaded in one context.
struct LoadedKernel {
  std::string device;
  std::string symbol;
  Resources resources;
  // Set if its module has device functions that several kernels may call, as with -rdc or -G.
  const void* shared_module = nullptr;
  Waiting waiting;
  bool chosen = true;  // by its name

  std::optional<CubinId> cubin;  // CUPTI shows it only to a launch that is patched
  bool was_measured = false;
  bool launched = false;
  bool was_missed = false;          // by CUPTI, so it has had a second chance
  bool has_finished_alone = false;  // before anything else was launched

  struct Sampling {
    std::uint64_t launches = 0;
    std::uint64_t next = 0;  // the launch that is to be measured; 0 until the first was
    Seconds cost{};          // of the last that was
    std::uint64_t threads = 0;
  } sampling;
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

  [[nodiscard]] std::uint64_t threads() const { return volume(grid) * volume(block); }
  [[nodiscard]] Shape shape() const {
    return {.block = block, .launches = 1, .grids = {{grid, dynamic_shared_bytes, 1}}};
  }
};

// What one call hands to a stream: a kernel, or the kernels of a graph. It is measured whole or not at all.
struct Batch {
  std::vector<Launch> launches;
  bool is_graph = false;
  bool has_unknown_launches = false;  // a graph's conditional nodes
  bool holds_stream = false;          // a graph's host functions, and waits for values or semaphores
  bool countable = true;              // CUPTI loses track of graphs

  template <typename Test>
  [[nodiscard]] bool any(Test test) const {
    return std::ranges::any_of(launches, test);
  }
};
using BatchPointer = std::shared_ptr<Batch>;

}  // namespace lanescope::collector
