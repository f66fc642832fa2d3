#pragma once

#include "cupti_collector/launches/waiter.hpp"
#include "cupti_collector/saving/tally.hpp"
#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// CUPTI's range profiler, around one launch. CUPTI runs the kernel several times inside the launch call.
class CountersApi {
 public:
  virtual ~CountersApi() = default;

  virtual bool start(const Idle& idle) = 0;
  virtual Counters stop() = 0;  // empty if that failed
};

// Takes hardware counters of single launches, in a run in which nothing is patched. Such a launch runs alone, more than
// once, and ends before the program goes on, so one that might wait for anything is never taken.
class CounterSource final : public Source {
 public:
  CounterSource(CountersApi& cupti, Gpu& gpu, Waiter& waiter, Tally& tally)
      : api_(cupti), gpu_(gpu), waiter_(waiter), tally_(tally) {}

  Verdict obstacle_to(const Batch& batch, StreamId stream) override;
  Plan before_launch(Batch& batch, Verdict verdict, StreamId stream) override;
  std::optional<Seconds> after_launch(const Batch& batch) override;
  void after_refused_launch() override { api_.stop(); }

 private:
  CountersApi& api_;
  Gpu& gpu_;
  Waiter& waiter_;
  Tally& tally_;
  Seconds started_{};
  bool was_refused_ = false;
};

}  // namespace lanescope::collector
