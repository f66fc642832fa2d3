#pragma once

#include <atomic>

#include "core/model/kernel_pattern.hpp"
#include "core/model/reasons.hpp"
#include "core/spool/selection.hpp"
#include "cupti_collector/launches/launch.hpp"

namespace lanescope::collector {

// Applies the user's selection to the launches of one process.
class Chooser {
 public:
  explicit Chooser(const spool::Selection& selection);

  [[nodiscard]] bool chooses(const std::string& symbol) const;
  [[nodiscard]] bool may_choose_later(const Batch& batch) const;
  // Call it once for each launch, as it counts them. A graph's replay is one.
  Verdict judge(const Batch& batch);

  std::atomic<bool> profiler_started;
  std::atomic<int> open_ranges = 0;  // of the chosen name, on all threads: a framework launches from threads of its own

 private:
  [[nodiscard]] bool is_past_count(std::uint64_t number) const;

  spool::Selection selection_;
  KernelPattern wanted_;
  KernelPattern unwanted_;
  std::atomic<std::uint64_t> seen_ = 0;
};

}  // namespace lanescope::collector
