// Which launches the user wants measured. `lanescope record` hands it to the collector in variables.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/model/stored_fields.hpp"

namespace lanescope::spool {

// The ways of counting.
namespace engines {
constexpr const char* automatic = "auto";  // blocks where that is safe, else CUPTI
constexpr const char* cupti = "cupti";
constexpr const char* blocks = "blocks";
}  // namespace engines

inline std::string kind_of_gpu(int major, int minor) { return "sm_" + std::to_string(major * 10 + minor); }

// The kinds of GPU, such as "sm_90", on which the whole test suite has passed, and which need no trial.
constexpr std::string_view tested_gpus = "sm_90";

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
  bool without_time = false;  // neither durations nor samples of where warps wait
  std::string engine = engines::automatic;
  // Kinds of GPU, such as "sm_86 sm_89", on which our own counting has passed its trial.
  std::string tried_gpus;

  [[nodiscard]] bool takes_time() const { return !without_time && !counters; }
  // Whether a kernel that is wanted at all is wanted in each of its launches.
  [[nodiscard]] bool goes_by_name_alone() const {
    return from_start && nvtx_range.empty() && launch_skip == 0 && !launch_count;
  }
  [[nodiscard]] bool counts_by_blocks_on(const std::string& kind) const {
    return engine == engines::blocks ||
           (engine == engines::automatic && (tested_gpus.contains(kind) || tried_gpus.contains(kind)));
  }
};

void fields(RecordOf<Selection> auto& selection, auto& json) {
  json.required("kernel", selection.kernel);
  json.required("skip_kernel", selection.skip_kernel);
  json.required("from_start", selection.from_start);
  json.required("nvtx_range", selection.nvtx_range);
  json.required("launch_skip", selection.launch_skip);
  json.required("launch_count", selection.launch_count);
  json.required("all_launches", selection.all_launches);
  json.required("counters", selection.counters);
  json.defaulted("without_time", selection.without_time);
  json.defaulted("engine", selection.engine);
  json.defaulted("tried_gpus", selection.tried_gpus);
}

// One variable for each field, so that the collector needs no parser.
std::map<std::string, std::string> as_variables(const Selection& selection);
Selection selection_in_environment();

}  // namespace lanescope::spool
