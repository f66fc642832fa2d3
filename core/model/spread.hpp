#pragma once

#include <array>
#include <numeric>
#include <string>

#include "core/model/metrics.hpp"

namespace lanescope {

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
    for (Range Spread::* range : {&Spread::warp_instructions, &Spread::warp_execution_efficiency}) {
      auto& [least, most] = this->*range;
      if (processes == 0 || (part.*range)[0].value < least.value) least = (part.*range)[0];
      if (processes == 0 || (part.*range)[1].value > most.value) most = (part.*range)[1];
    }
    processes += part.processes;
  }

  bool operator==(const Spread&) const = default;
};

// Sums one process's counts of a kernel, for its spread.
class ProcessTotals {
 public:
  void add_measured(const Columns& columns) {
    warps_ += sum_of(columns[Metric::warp_instructions]);
    threads_ += sum_of(columns[Metric::thread_instructions]);
  }
  void add_extrapolated(const Columns& columns) { extrapolated_warps_ += sum_of(columns[Metric::warp_instructions]); }

  [[nodiscard]] Spread spread(const std::string& process) const {
    if (warps_ == 0) return {};
    return Spread::of_one(process, warps_ + extrapolated_warps_, std::min(1.0, threads_ / (warp_size * warps_)));
  }

 private:
  static double sum_of(const Column& column) { return std::accumulate(column.begin(), column.end(), 0.0); }

  double warps_ = 0;
  double threads_ = 0;
  double extrapolated_warps_ = 0;
};

}  // namespace lanescope
