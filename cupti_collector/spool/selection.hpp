// Which launches the user wants measured. `lanescope record` hands it to the collector in a variable, as JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lanescope::spool {

constexpr const char* selection_variable = "LANESCOPE_SELECTION";

struct Selection {
  std::string kernel;       // a KernelPattern; empty for all
  std::string skip_kernel;  // likewise; empty for none
  bool from_start = true;   // else from cudaProfilerStart
  std::string nvtx_range;
  // These count, in each process, the launches that pass the above.
  std::uint64_t launch_skip = 0;
  std::optional<std::uint64_t> launch_count;
  bool all_launches = false;  // however long that takes
  bool counters = false;      // hardware counters, in place of the counts of each instruction
};

}  // namespace lanescope::spool
