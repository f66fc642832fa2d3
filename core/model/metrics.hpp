// What is counted for each instruction.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/model/activity.hpp"

namespace lanescope {

constexpr std::uint32_t instruction_bytes = 16;  // on every GPU that has SASS metrics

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

  T& operator[](Metric metric) { return values[std::to_underlying(metric)]; }
  const T& operator[](Metric metric) const { return values[std::to_underlying(metric)]; }
  bool operator==(const PerMetric&) const = default;
};

// One count for each instruction.
using Column = std::vector<std::uint64_t>;

// By instruction, without the zeros.
using SparseColumn = std::map<std::uint32_t, std::uint64_t>;

struct Columns : PerMetric<Column> {
  // Of the threads for which a memory instruction ran, those whose addresses were not looked at. The sectors and
  // wavefronts include an estimate for them. It is empty if there are none.
  Column unsampled_threads;
  Column sampling_error;  // the standard error of that estimate, in sectors or wavefronts
  // Only for the launches that were counted by basic block.
  std::vector<BlockActivity> activity;
  // How often a sampled warp stood at the instruction, by NVIDIA's name for the reason, such as "long_scoreboard".
  std::map<std::string, SparseColumn, std::less<>> stalls;

  bool operator==(const Columns&) const = default;
};

// Adds `part` to `sum`, from instruction `first` on. A column grows as needed.
inline void add_columns(Columns& sum, const Columns& part, std::size_t first = 0) {
  const auto add = [&](Column& to, const Column& from) {
    if (!from.empty()) to.resize(std::max(to.size(), first + from.size()));
    for (std::size_t i = 0; i < from.size(); ++i) to[first + i] += from[i];
  };
  for (const MetricName& name : metrics) add(sum[name.metric], part[name.metric]);
  add(sum.unsampled_threads, part.unsampled_threads);
  add(sum.sampling_error, part.sampling_error);
  add_activity(sum.activity, part.activity, first);
  for (const auto& [reason, column] : part.stalls) {
    SparseColumn& to = sum.stalls[reason];
    for (const auto& [instruction, samples] : column) to[first + instruction] += samples;
  }
}

}  // namespace lanescope
