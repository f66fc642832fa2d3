#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <tuple>

#include "core/spool/checkpoint.hpp"
#include "cupti_collector/launches/launch.hpp"
#include "cupti_collector/launches/reasons.hpp"

namespace lanescope::collector {

// The sums of one process, for any thread. Their size does not depend on the number of launches.
class Tally {
 public:
  void add_measured(const LoadedKernel& kernel, ShapeSums counts);
  void add_unmeasured(const LoadedKernel& kernel, const Shape& shape, const Reason& reason);
  void add_problem(const std::string& problem);
  void add_device(const std::string& uuid, const Device& device);
  void note_collected(const std::string& uuid, const PerMetric<bool>& collected);
  void note_lost_counts() { lost_counts_ = true; }

  [[nodiscard]] bool lost_counts() const { return lost_counts_; }
  [[nodiscard]] spool::Progress progress() const;
  // Hands all that was summed so far to `use`, during which nothing is added.
  void with_checkpoint(const std::function<void(spool::Checkpoint&)>& use);

 private:
  // A sample stands for the launches that were passed over before it, and the last one for those after it too. So a
  // kernel's first launch, which is often not typical, stands only for itself.
  struct Record {
    std::size_t position = 0;  // in the checkpoint
    std::uint64_t passed_over = 0;
    ShapeSums last_sample;
    CountsByFunction extrapolated;  // up to that sample
  };
  using Key = std::tuple<std::optional<CubinId>, std::string, std::string>;  // cubin, device, symbol

  Record& record_of(const LoadedKernel& kernel);

  mutable std::mutex mutex_;
  spool::Checkpoint checkpoint_;
  std::map<Key, Record, std::less<>> records_;
  spool::Progress progress_;
  std::atomic<bool> lost_counts_ = false;
};

}  // namespace lanescope::collector
