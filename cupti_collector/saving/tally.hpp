#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <tuple>

#include "core/model/reasons.hpp"
#include "core/spool/checkpoint.hpp"
#include "cupti_collector/saving/extrapolation.hpp"
#include "cupti_collector/saving/time_tally.hpp"

namespace lanescope::collector {

// The sums of one process, for any thread. Their size does not depend on the number of launches.
class Tally {
 public:
  void add_measured(const LoadedKernel& kernel, const LaunchGroup& launches, const CountsByFunction& counts);
  void add_unmeasured(const LoadedKernel& kernel, const LaunchGroup& launches, const Reason& reason);
  void add_problem(const std::string& problem);
  void add_device(const std::string& uuid, const Device& device);
  void note_collected(const std::string& uuid, const PerMetric<bool>& collected);
  void note_lost_counts() { lost_counts_ = true; }
  void with_times(const std::function<void(TimeTally&)>& use);

  // A launch whose counts are still on the GPU. Checkpoints list it as running, in case the program is killed.
  void add_unread(const Launch& launch);
  // Before its launches are added as measured or unmeasured.
  void forget_unread(const KernelPointer& kernel);
  // Unread launches whose counts can no longer be read.
  void add_lost(const KernelPointer& kernel, const LaunchGroup& launches, const Reason& reason);
  // Whether launches have stayed unread since the last call, and no checkpoint lists them yet.
  bool has_long_running_launches();

  [[nodiscard]] bool lost_counts() const { return lost_counts_; }
  [[nodiscard]] spool::Progress progress() const;
  // Hands all that was summed so far to `use`, during which nothing is added.
  void with_checkpoint(const std::function<void(spool::Checkpoint&)>& use);

 private:
  struct Record {
    std::size_t position = 0;  // in the checkpoint
    Extrapolation extrapolation;
    Durations::LaunchesBySize wanted;
  };
  using Key = std::tuple<std::optional<CubinId>, std::string, std::string>;  // cubin, device, symbol

  enum class Unread : std::uint8_t { listed, changed, unchanged };  // since the last checkpoint, and the last question

  Record& record_of(const LoadedKernel& kernel);
  void add_times_to_checkpoint();

  mutable std::mutex mutex_;
  spool::Checkpoint checkpoint_;
  std::map<Key, Record, std::less<>> records_;
  std::map<KernelPointer, std::vector<ShapeSums>> unread_;
  TimeTally times_;
  Unread unread_state_ = Unread::listed;
  spool::Progress progress_;
  std::atomic<bool> lost_counts_ = false;
};

}  // namespace lanescope::collector
