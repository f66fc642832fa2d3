// The spool is a private folder through which the collector hands its results to `lanescope record`.
// Each process makes a folder in it, and holds a lock on that while it runs. It replaces each file there atomically, so
// a kill loses only the last moments.
#pragma once

#include <filesystem>

#include "core/model/kernel_sums.hpp"
#include "core/spool/ranks.hpp"

namespace lanescope::spool {

constexpr const char* folder_variable = "LANESCOPE_SPOOL";
constexpr const char* cupti_variable = "LANESCOPE_CUPTI";

constexpr const char* checkpoint_file = "checkpoint.json";
constexpr const char* progress_file = "progress.txt";  // a Progress, with a space between its parts
constexpr const char* stale_file = "stale";            // there while the latest checkpoint could not be written
inline std::filesystem::path cubin_file(CubinId id) { return std::to_string(id) + ".cubin"; }
// A source as it was when the cubin was loaded, by its place in the line table.
inline std::filesystem::path source_file(CubinId id, std::size_t index) {
  return "sources/" + std::to_string(id) + '-' + std::to_string(index);
}

// One that CUPTI counts, and that has been running for seconds.
struct SlowLaunch {
  std::string symbol;             // empty if there is none
  std::string why_not_rewritten;  // empty if that was not tried

  auto operator<=>(const SlowLaunch&) const = default;
};

struct Progress {
  std::uint64_t launches = 0;
  std::uint64_t measured = 0;
  SlowLaunch slow;

  bool operator==(const Progress&) const = default;
};

struct MeasuredDevice {
  Device device;
  PerMetric<bool> collected;
};

// All that one process has measured so far.
struct Checkpoint {
  std::map<std::string, MeasuredDevice> devices;  // by UUID: ordinals differ between processes
  std::vector<KernelSums> kernels;
  std::vector<std::string> problems;  // each with cause and remedy
  bool complete = false;              // no launch can be missing, and no counts were lost
  std::optional<Rank> rank;
};

}  // namespace lanescope::spool
