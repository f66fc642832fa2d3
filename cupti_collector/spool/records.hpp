// What the collector knows about devices, kernels and launches. Profiles store these records as they are, so their
// field names are part of the file format (docs/file-format.md).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lanescope {

constexpr std::uint32_t warp_size = 32;
constexpr int max_block_threads = 1024;
constexpr std::uint32_t instruction_bytes = 16;   // on every GPU that has SASS metrics
constexpr unsigned char symbol_is_kernel = 0x10;  // STO_CUDA_ENTRY, in an ELF symbol's st_other

enum class Metric : std::uint8_t {
  warp_instructions,
  thread_instructions,
  predicated_on,
  divergent_branches,
  uniform_branches,
  shared_wavefronts,
  shared_wavefronts_ideal,
  global_sectors,
  global_sectors_ideal,
  global_tags,
  local_sectors,
};

struct MetricName {
  Metric metric;
  std::string_view stored;
  std::string_view cupti;
};

constexpr std::size_t metric_count = 11;
constexpr std::array<MetricName, metric_count> metrics{{
    {Metric::warp_instructions, "warp_instructions", "smsp__sass_inst_executed"},
    {Metric::thread_instructions, "thread_instructions", "smsp__sass_thread_inst_executed"},
    {Metric::predicated_on, "predicated_on", "smsp__sass_thread_inst_executed_pred_on"},
    {Metric::divergent_branches, "divergent_branches", "smsp__sass_branch_targets_threads_divergent"},
    {Metric::uniform_branches, "uniform_branches", "smsp__sass_branch_targets_threads_uniform"},
    {Metric::shared_wavefronts, "shared_wavefronts", "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared"},
    {Metric::shared_wavefronts_ideal, "shared_wavefronts_ideal",
     "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal"},
    {Metric::global_sectors, "global_sectors", "smsp__sass_sectors_mem_global"},
    {Metric::global_sectors_ideal, "global_sectors_ideal", "smsp__sass_sectors_mem_global_ideal"},
    {Metric::global_tags, "global_tags", "smsp__sass_l1tex_tags_mem_global"},
    {Metric::local_sectors, "local_sectors", "smsp__sass_sectors_mem_local"},
}};

template <typename T>
struct PerMetric {
  std::array<T, metric_count> values{};

  T& operator[](Metric metric) { return values[static_cast<std::size_t>(metric)]; }
  const T& operator[](Metric metric) const { return values[static_cast<std::size_t>(metric)]; }
  bool operator==(const PerMetric&) const = default;
};

// One count for each instruction.
using Column = std::vector<std::uint64_t>;
using Columns = PerMetric<Column>;

// Adds `part` to `sum`, from instruction `first` on. A column grows as needed.
inline void add_columns(Columns& sum, const Columns& part, std::size_t first = 0) {
  for (const MetricName& name : metrics) {
    const Column& from = part[name.metric];
    Column& to = sum[name.metric];
    if (!from.empty()) to.resize(std::max(to.size(), first + from.size()));
    for (std::size_t i = 0; i < from.size(); ++i) to[first + i] += from[i];
  }
}

// Sums of hardware counters over some launches, by these names. One that the GPU lacks is left out.
using Counters = std::map<std::string, std::uint64_t, std::less<>>;

namespace counter {

constexpr const char* launches = "launches";
constexpr const char* nanoseconds = "nanoseconds";
constexpr const char* issued = "issued";
constexpr const char* executed = "executed";
constexpr const char* constant_misses = "constant_misses";
constexpr const char* shared_bank_conflicts = "shared_bank_conflicts";
constexpr const char* global_bank_conflicts = "global_bank_conflicts";
constexpr const char* active_cycles = "active_cycles";                // of all multiprocessors
constexpr const char* resident_warp_cycles = "resident_warp_cycles";  // the warps that were resident in each of those

}  // namespace counter

// Only those stay that were taken for all of the launches.
inline void add_counters(Counters& sum, const Counters& part) {
  if (part.empty()) return;
  const bool is_first = sum.empty();
  std::erase_if(sum, [&](const Counters::value_type& known) { return !part.contains(known.first); });
  for (const auto& [name, count] : part) {
    if (is_first || sum.contains(name)) sum[name] += count;
  }
}

// A hash of a cubin's bytes. It has 53 bits, which every JSON reader keeps.
using CubinId = std::uint64_t;

using Dim3 = std::array<std::uint32_t, 3>;

inline std::uint64_t volume(const Dim3& size) { return std::uint64_t{size[0]} * size[1] * size[2]; }

struct Device {
  std::string name;
  int compute_major = 0;
  int compute_minor = 0;
  std::map<std::string, int> limits;

  bool operator==(const Device&) const = default;
};

struct Resources {
  int registers = 0;  // per thread
  int static_shared_bytes = 0;
  int local_bytes = 0;       // per thread
  int shared_carveout = -1;  // the percentage of shared memory that the program prefers, if it has said

  bool operator==(const Resources&) const = default;
};

// Resident blocks per multiprocessor: as launched, and with one thing changed.
struct Occupancy {
  // {up to and including this value, blocks}, in rising order of the value
  using Steps = std::vector<std::pair<int, int>>;

  int blocks = 0;
  std::map<std::string, int> limits;  // what each resource alone would allow
  Steps by_block_size;
  Steps by_registers;
  Steps by_dynamic_shared_bytes;
  Steps by_shared_bytes;  // static and dynamic together

  bool operator==(const Occupancy&) const = default;
};

struct Grid {
  Dim3 size{};
  std::uint32_t dynamic_shared_bytes = 0;
  std::uint64_t launches = 0;

  bool operator==(const Grid&) const = default;
};

constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

// These bound a profile, whatever the number of launches.
constexpr std::size_t max_shapes_per_kernel = 16;
constexpr std::size_t max_grids_per_shape = 16;

// A kernel's launches with one block shape.
struct Shape {
  std::optional<Dim3> block;  // none: several shapes, summed
  std::uint64_t launches = 0;
  std::uint64_t measured_launches = 0;
  std::vector<Grid> grids;             // the first few that were seen
  std::optional<Occupancy> occupancy;  // for the first grid
  Counters counters;                   // from another run, in which the kernel was not patched

  void add(const Grid& grid) {
    const auto known = std::find_if(grids.begin(), grids.end(), [&](const Grid& other) {
      return other.size == grid.size && other.dynamic_shared_bytes == grid.dynamic_shared_bytes;
    });
    if (known != grids.end()) {
      known->launches += grid.launches;
    } else if (grids.size() < max_grids_per_shape) {
      grids.push_back(grid);
    }
  }

  void add_launches(const Shape& part) {
    launches += part.launches;
    measured_launches += part.measured_launches;
    for (const Grid& grid : part.grids) add(grid);
    if (block && !occupancy) occupancy = part.occupancy;
    add_counters(counters, part.counters);
  }

  bool operator==(const Shape&) const = default;
};

// The entry that takes the launches with this block, which is added if it is new. Shapes past the limit share one.
template <typename WithShape>
WithShape& entry_for_block(std::vector<WithShape>& entries, const std::optional<Dim3>& block) {
  for (WithShape& entry : entries) {
    if (entry.shape.block == block) return entry;
  }
  if (block && entries.size() >= max_shapes_per_kernel) return entry_for_block(entries, std::nullopt);
  return entries.emplace_back(WithShape{.shape = {.block = block}});
}

// How a kernel differed between the processes whose counts were summed. Its size does not depend on their number.
struct Spread {
  struct Extreme {
    std::string process;  // "rank 3", or a profile's name
    double value = 0;

    bool operator==(const Extreme&) const = default;
  };
  using Range = std::array<Extreme, 2>;  // the least and the most

  std::uint64_t processes = 0;
  Range warp_instructions;  // with the estimate for the launches that were not sampled
  Range warp_execution_efficiency;

  static Spread of_one(const std::string& process, double warps, double efficiency) {
    return {1, {{{process, warps}, {process, warps}}}, {{{process, efficiency}, {process, efficiency}}}};
  }

  void add(const Spread& part) {
    if (part.processes == 0) return;
    for (Range Spread::*range : {&Spread::warp_instructions, &Spread::warp_execution_efficiency}) {
      auto& [least, most] = this->*range;
      if (processes == 0 || (part.*range)[0].value < least.value) least = (part.*range)[0];
      if (processes == 0 || (part.*range)[1].value > most.value) most = (part.*range)[1];
    }
    processes += part.processes;
  }

  bool operator==(const Spread&) const = default;
};

// How many launches were not measured, by reason in words.
using Unmeasured = std::map<std::string, std::uint64_t>;

}  // namespace lanescope
