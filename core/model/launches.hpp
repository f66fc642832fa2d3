// What is known of devices, and of a kernel's launches as a whole.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lanescope {

constexpr int max_block_threads = 1024;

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
    const auto known = std::ranges::find_if(grids, [&](const Grid& other) {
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

// How far the idle thread slots in an estimate for unmeasured launches may be off. None if that is not known.
using Uncertainty = std::optional<std::uint64_t>;

// Processes and repeated runs take their samples alike, so their errors do not cancel out.
inline void add_uncertainty(Uncertainty& sum, const Uncertainty& part) {
  if (part) sum = sum.value_or(0) + *part;
}

// How many launches were not measured, by reason in words.
using Unmeasured = std::map<std::string, std::uint64_t>;

// How a kernel's measured launches were counted. Those that are not listed were counted by CUPTI, or imported.
struct Engines {
  std::uint64_t by_blocks = 0;
  std::map<std::string, std::uint64_t> left_to_cupti;  // by the reason why its code was not rewritten

  void add(const Engines& part) {
    by_blocks += part.by_blocks;
    for (const auto& [reason, launches] : part.left_to_cupti) left_to_cupti[reason] += launches;
  }

  bool operator==(const Engines&) const = default;
};

}  // namespace lanescope
