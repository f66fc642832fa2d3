#pragma once

#include <functional>

#include "cupti_collector/choosing/policy.hpp"
#include "cupti_collector/choosing/program_timing.hpp"
#include "cupti_collector/choosing/timekeeper.hpp"
#include "cupti_collector/launches/waiter.hpp"
#include "cupti_collector/measuring/stall_sampler.hpp"
#include "cupti_collector/saving/save_schedule.hpp"
#include "cupti_collector/saving/tally.hpp"
#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// Joins the three parts for one context: the policy chooses launches, a source measures them, and the schedule says
// when to save. In order of rank: never crash or hang the program, never miscount, take bounded time, measure every
// launch. One thread at a time may use it.
class Measurer {
 public:
  Measurer(Gpu& gpu, Waiter& waiter, Policy& policy, Tally& tally, std::function<void()> save)
      : gpu_(gpu), waiter_(waiter), policy_(policy), tally_(tally), save_(std::move(save)), schedule_(gpu.now()) {}

  // A launch goes to the first source that can measure it.
  void add_source(std::unique_ptr<Source> source) { sources_.push_back(std::move(source)); }
  // It then also takes durations, and samples where warps stand.
  void measure_time(PcSamplingApi& cupti) { stalls_.emplace(cupti, gpu_, waiter_, tally_); }

  Plan before_launch(Batch& batch, StreamId stream);
  void after_launch(const BatchPointer& batch, const Plan& plan);
  static void after_refused_launch(const Plan& plan);
  void before_instantiate(Batch& graph);
  // Before work other than kernels that can hold a stream until the program lets it go.
  void before_hold(StreamId stream);
  void before_capture();
  // The program records an event that can be timed, or asks for the time between two.
  void before_timed_event(StreamId stream);
  void after_time_read() { timing_.note_time_read(); }
  void save_if_idle();
  // Before an unload or a reset, which drop the counts that were not read.
  void before_teardown();
  void before_exit();
  void abandon_counts(const Reason& reason);

 private:
  void catch_up(const Batch& next, StreamId stream);
  Plan choose(Batch& batch, StreamId stream);
  Plan assign(Batch& batch, StreamId stream);
  bool needs_exact_time(Batch& batch, const Plan& plan);
  void take_timings();
  // All that is left on the GPU, as far as it has finished.
  void read_everything();
  [[nodiscard]] bool has_unread_counts() const;
  // False if the context is not idle.
  bool read_counts(Idle idle);

  Gpu& gpu_;
  Waiter& waiter_;
  Policy& policy_;
  Tally& tally_;
  std::function<void()> save_;
  std::vector<std::unique_ptr<Source>> sources_;
  SaveSchedule schedule_;
  ProgramTiming timing_;
  Timekeeper timekeeper_;
  std::optional<StallSampler> stalls_;  // only if time is measured
  bool last_was_patched_ = false;
};

}  // namespace lanescope::collector
