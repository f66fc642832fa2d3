#pragma once

#include "cupti_collector/measuring/chooser.hpp"
#include "cupti_collector/measuring/counter_run.hpp"
#include "cupti_collector/measuring/patcher.hpp"
#include "cupti_collector/measuring/sampler.hpp"
#include "cupti_collector/measuring/waiter.hpp"

namespace lanescope::collector {

// What the contexts of one process decide together.
struct Policy {
  explicit Policy(const spool::Selection& selection)
      : chooser(selection), sampler(selection.all_launches), takes_counters(selection.counters) {}

  Chooser chooser;
  Sampler sampler;
  bool takes_counters;
};

struct Plan {
  Verdict verdict = nullptr;
  bool patched = false;  // also with a verdict, if patching could not be stopped in time

  [[nodiscard]] bool takes_counters() const { return verdict == &reasons::counters_only; }
};

// Decides when to patch, flush and save in one context. In order of rank: never crash or hang the program, never
// miscount, take bounded time, measure every launch.
class Measurer {
 public:
  Measurer(Gpu& gpu, Policy& policy, Tally& tally);

  Plan before_launch(Batch& batch, StreamId stream);
  void after_launch(const BatchPointer& batch, Plan plan);
  void after_refused_launch(Plan plan);
  // A graph is counted only if it was instantiated while patching was on.
  void before_instantiate(Batch& graph);
  // Before work other than kernels that can hold a stream until the program lets it go.
  void before_hold(StreamId stream);
  void before_capture() { stop_when_idle(std::nullopt); }  // patching a kernel would break the capture
  void checkpoint_if_idle();
  // Before an unload or a reset, which drop the counts that were not flushed.
  void before_teardown();
  void before_exit();
  void abandon(const Reason& reason) { window_.abandon(reason, tally_); }

 private:
  void catch_up(const Batch& next, StreamId stream);
  Verdict judge(const Batch& batch);
  Verdict prepare_for(const Batch& batch, Verdict verdict, std::optional<StreamId> stream);
  void stop_when_idle(std::optional<StreamId> stream);
  [[nodiscard]] bool can_afford_checkpoint() const;
  void flush();
  void checkpoint();

  Gpu& gpu_;
  Policy& policy_;
  Tally& tally_;
  Patcher patcher_;
  Waiter waiter_;
  Window window_;
  CounterRun counter_run_;

  enum class Unsaved : std::uint8_t { nothing, more_launches, news };
  Unsaved unsaved_ = Unsaved::nothing;
  bool last_was_patched_ = false;
  Seconds started_;
  Seconds last_checkpoint_;
  Seconds spent_on_checkpoints_{};
};

}  // namespace lanescope::collector
