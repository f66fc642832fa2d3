#pragma once

#include "cupti_collector/launches/waiter.hpp"
#include "cupti_collector/sources/sass_metrics/patcher.hpp"
#include "cupti_collector/sources/sass_metrics/unflushed_launches.hpp"
#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// Counts each instruction with CUPTI's SASS metrics, and decides when to patch and when to flush.
class SassSource final : public Source {
 public:
  // With `takes_risks` it also measures kernels that patching might hang or change.
  SassSource(SassMetricsApi& cupti, Gpu& gpu, Waiter& waiter, Tally& tally, bool takes_risks)
      : api_(cupti), gpu_(gpu), waiter_(waiter), tally_(tally), patcher_(cupti), takes_risks_(takes_risks) {}

  Verdict obstacle_to(const Batch& batch, StreamId stream) override;
  // A graph that has run unpatched may be lost, and a kernel that waits must not be kept from the one that it waits
  // for.
  [[nodiscard]] bool can_spare(const Batch& batch) const override {
    return !batch.is_graph && !waiter_.may_wait(batch);
  }
  Plan before_launch(Batch& batch, Verdict verdict, StreamId stream) override;
  std::optional<Seconds> after_launch(const Batch& batch) override;

  // A graph is counted only if it was instantiated while patching was on.
  bool before_instantiate(Batch& graph, Verdict verdict) override;
  void before_hold(StreamId stream) override;
  void before_timing(StreamId stream) override { stop_when_idle(stream); }
  void before_capture() override { stop_when_idle(std::nullopt); }  // patching a kernel would break the capture

  [[nodiscard]] bool has_unread_counts() const override { return !unflushed_.empty(); }
  void read_counts(const Idle& idle) override;
  void abandon_counts(const Reason& reason) override { unflushed_.abandon(reason, tally_); }

 private:
  [[nodiscard]] Verdict reason_never_to_patch(const Batch& batch) const;
  Verdict prepare_for(const Batch& batch, Verdict verdict, std::optional<StreamId> stream);
  void stop_when_idle(std::optional<StreamId> stream);

  SassMetricsApi& api_;
  Gpu& gpu_;
  Waiter& waiter_;
  Tally& tally_;
  Patcher patcher_;
  UnflushedLaunches unflushed_;
  bool takes_risks_;
};

}  // namespace lanescope::collector
