#pragma once

#include "cupti_collector/measuring/sampler.hpp"
#include "cupti_collector/measuring/waiter.hpp"

namespace lanescope::collector {

// Takes hardware counters of single launches, in a run in which nothing is patched. Such a launch runs alone, more than
// once, and ends before the program goes on, so one that might wait for anything is never taken.
class CounterRun {
 public:
  CounterRun(Gpu& gpu, Waiter& waiter, Sampler& sampler) : gpu_(gpu), waiter_(waiter), sampler_(sampler) {}

  // `reasons::counters_only` if they have started; then no other launch may come before `finish` or `cancel`.
  Verdict start(const Batch& batch, StreamId stream);
  void finish(const BatchPointer& batch, Tally& tally);
  void cancel() { gpu_.stop_counters(); }

 private:
  Gpu& gpu_;
  Waiter& waiter_;
  Sampler& sampler_;
  Seconds started_{};
  bool was_refused_ = false;
};

}  // namespace lanescope::collector
