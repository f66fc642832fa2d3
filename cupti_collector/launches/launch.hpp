#pragma once

#include <bit>
#include <chrono>
#include <memory>

#include "core/machine_code/polling.hpp"
#include "core/model/profile.hpp"
#include "cupti_collector/launches/origin.hpp"

namespace lanescope::collector {

using Seconds = std::chrono::duration<double>;

// What the Timekeeper knows of a graph's replays, or of a kernel's launches of one size class.
struct Repeats {
  std::uint64_t launches = 0;
  std::uint64_t counted = 0;
  std::uint64_t next_timed = 2;
  std::uint64_t next_spare = 0;
  std::array<std::size_t, 4> fingerprints{};  // of the last that were counted
  std::optional<Seconds> shortest;            // of those
  Seconds longest{};

  [[nodiscard]] bool has_counted(std::size_t fingerprint) const {
    return counted > 0 && std::ranges::contains(fingerprints, fingerprint);
  }
  // Whether it is one of the first launches, and unlike those that were counted, as after a small warm-up.
  [[nodiscard]] bool is_novel(std::size_t fingerprint) const { return counted < 2 && !has_counted(fingerprint); }
};

// A copy from one place on the GPU to another.
struct Transfer {
  std::uint64_t to = 0;
  std::uint64_t from = 0;
  std::size_t bytes = 0;
};

// A kernel as it is loaded in one context.
struct LoadedKernel {
  std::string device;
  std::string symbol;
  Resources resources;
  // Set if its module has device functions that several kernels may call, as with -rdc or -G.
  const void* shared_module = nullptr;
  Waiting waiting;
  bool chosen = true;  // by its name
  // What it may launch from the device.
  bool launches_itself = false;
  std::vector<LoadedKernel> children;
  void* function = nullptr;  // the driver's handle
  bool is_fragile = false;   // CUPTI's patch could change its result
  bool reads_constants = false;
  std::vector<std::size_t> parameter_sizes;

  // Once it has one.
  struct Copy {
    CubinId cubin = 0;
    std::shared_ptr<const std::vector<Origin>> origins;
    std::optional<Transfer> constants;  // which has to come before each of its launches
  } copy;

  std::optional<CubinId> cubin;   // CUPTI shows it only to a launch that is patched
  std::string why_not_rewritten;  // for the latest launch that was not
  bool was_measured = false;
  bool launched = false;
  bool was_missed = false;          // by CUPTI, so it has had a second chance
  bool has_finished_alone = false;  // before anything else was launched

  bool was_passed_over = false;
  std::uint64_t timed_launches = 0;  // by the program

  struct Cost {
    Seconds time{};
    std::uint64_t threads = 0;  // 0: not known yet
  };
  struct Stratum {
    std::uint64_t launches = 0;
    std::uint64_t next = 0;   // the launch that is to be measured
    Cost cost;                // of the last that was
    bool has_sample = false;  // whose counts were not mixed with those of other sizes
    Repeats repeats;
  };
  struct Sampling {
    bool has_begun = false;
    Cost cost;
    std::map<int, Stratum> strata;  // by size class
  } sampling;
};
using KernelPointer = std::shared_ptr<LoadedKernel>;

inline bool may_share_functions(const LoadedKernel& one, const LoadedKernel& other) {
  return &one != &other && one.shared_module != nullptr && one.shared_module == other.shared_module;
}

// Launches whose numbers of threads are within a factor of two are sampled and estimated together.
inline int size_class_of(std::uint64_t threads) { return static_cast<int>(std::bit_width(threads)); }

struct Launch;

// Some launches of one kernel.
struct LaunchGroup {
  Shape shape;
  std::uint64_t threads = 0;
  bool is_of_one_size = true;

  [[nodiscard]] int size_class() const { return size_class_of(threads / shape.launches); }
  void add(const Launch& launch);
};

struct Launch {
  KernelPointer kernel;
  Dim3 grid{};
  Dim3 block{};
  std::uint32_t dynamic_shared_bytes = 0;
  bool is_conditional = false;  // in such a node of a graph
  bool is_cooperative = false;
  bool has_clusters = false;  // this is known only in a graph

  [[nodiscard]] std::uint64_t threads() const { return volume(grid) * volume(block); }
  [[nodiscard]] int size_class() const { return size_class_of(threads()); }
  [[nodiscard]] LoadedKernel::Stratum& stratum() const { return kernel->sampling.strata[size_class()]; }
  [[nodiscard]] LaunchGroup alone() const {
    return {{.block = block, .launches = 1, .grids = {{grid, dynamic_shared_bytes, 1}}}, threads()};
  }
};

inline void LaunchGroup::add(const Launch& launch) {
  ++shape.launches;
  shape.add({launch.grid, launch.dynamic_shared_bytes, 1});
  threads += launch.threads();
}

struct Substitute;
// For each launch of a batch. That of a kernel which the user has left out is null.
using Substitutes = std::vector<std::shared_ptr<const Substitute>>;

// What one call hands to a stream: a kernel, or the kernels of a graph. It is measured whole or not at all.
struct Batch {
  std::vector<Launch> launches;
  bool is_graph = false;
  bool has_unknown_launches = false;  // a graph's conditional nodes
  bool holds_stream = false;          // a graph's host functions, and waits for values or semaphores
  bool countable = true;              // CUPTI loses track of graphs
  bool takes_substitute = false;      // its call could launch other functions
  // A graph whose executable can have other functions only from the start, and for good. `built_in` are those.
  bool takes_built_in_copies = false;
  Substitutes built_in;
  std::size_t fingerprint = 0;  // a hash of a kernel's grid, block and arguments
  Repeats replays;              // of a graph

  template <typename Test>
  [[nodiscard]] bool any(Test test) const {
    return std::ranges::any_of(launches, test);
  }
  // With CUPTI's patch, the kernels of a graph miss new values of __constant__ variables, and lose their clusters.
  [[nodiscard]] bool would_be_changed_by_cupti() const {
    return is_graph && any([](const Launch& launch) { return launch.kernel->reads_constants || launch.has_clusters; });
  }
};
using BatchPointer = std::shared_ptr<Batch>;

}  // namespace lanescope::collector
