#pragma once

#include <set>

#include "cupti_collector/measuring/gpu.hpp"

namespace lanescope::collector {

// Decides when to patch, flush and save in one context. In order of rank: never crash or hang the program, never
// miscount, take bounded time, measure every launch.
class Measurer {
 public:
  // Why a submission is not measured; none if it is.
  using Verdict = std::optional<std::string_view>;

  Measurer(Gpu& gpu, Tally& tally);

  Verdict before_launch(const Submission& submission);
  void after_launch(const Submission& submission, Verdict verdict);
  // A graph is counted only if it was instantiated while patching was on.
  void before_instantiate(const Submission& graph) { prepare_for(graph); }
  void after_synchronize();
  void before_capture();
  // Before an unload or a reset, which drop the counts that were not flushed.
  void before_teardown();
  void before_exit();
  void after_context_destroyed();

 private:
  Verdict prepare_for(const Submission& submission);
  [[nodiscard]] bool is_patched_for(const Submission& submission) const;
  [[nodiscard]] bool lazy_patch_would_crash(const Submission& submission) const;
  [[nodiscard]] bool can_afford_checkpoint() const;
  bool wait_as_needed(bool only_own_stream_is_busy);
  void checkpoint_if_due(bool first_launch);
  Verdict start(const Submission& submission);
  void stop();
  void flush();
  void checkpoint();

  Gpu& gpu_;
  Tally& tally_;
  Window window_;

  Patching patching_ = Patching::off;
  std::set<KernelPointer> lazily_patched_;
  std::size_t eagerly_patched_bytes_ = 0;
  std::size_t eager_allowance_bytes_;
  bool cupti_refuses_ = false;

  // A running kernel may be waiting for the very launch that we hold back, so every wait has an end, and gets shorter
  // or rarer each time that it runs out. Work on the launch's own stream would have delayed it anyway.
  Seconds patience_with_own_stream_{120};
  Seconds patience_with_other_streams_{5};
  Seconds patience_for_checkpoint_{1};
  Seconds no_checkpoint_wait_before_{};

  Seconds started_;
  Seconds last_checkpoint_;
  Seconds spent_on_checkpoints_{};
  bool unsaved_ = false;
};

}  // namespace lanescope::collector
