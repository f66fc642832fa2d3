#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>

#include "core/model/metrics.hpp"
#include "cupti_collector/rewriting/counting_plan.hpp"
#include "cupti_collector/sources/block_counters/access_costs.hpp"

namespace lanescope::collector {

// Turns what the probes of one copy have written into the counts of each instruction.
class Readout {
 public:
  // `counters` is the sum of all sets, and `log` has the samples without the log's header.
  Columns columns(const CountingPlan& plan, std::span<const std::uint64_t> counters, std::string_view log);

  // Of all logs so far.
  [[nodiscard]] std::uint64_t sampled_bytes() const { return sampled_bytes_; }

 private:
  // Each sample stands for as many executions as the inverse of its chance.
  struct Sampled {
    std::uint64_t threads = 0;
    double weighted_threads = 0;
    PerMetric<double> weighted_costs;
    // Sums of the products of each sample's weighted cost and threads.
    double cost_by_cost = 0;
    double cost_by_threads = 0;
    double threads_by_threads = 0;

    void add(double weight, const Costs& costs, std::uint32_t sample_threads);
    [[nodiscard]] double error_of_weighted_cost() const;
  };
  using ByInstruction = std::map<std::uint32_t, Sampled>;

  static ByInstruction read_log(const CountingPlan& plan, std::string_view log);
  void add_accesses(Columns& columns, const CountingPlan& plan, const ByInstruction& samples);

  ByInstruction latest_;  // for an instruction that the next sample misses
  std::uint64_t sampled_bytes_ = 0;
};

}  // namespace lanescope::collector
