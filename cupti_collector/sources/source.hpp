#pragma once

#include <memory>
#include <vector>

#include "core/model/reasons.hpp"
#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

class Source;

// A function that is launched in a kernel's place. It takes the same arguments, and one more.
struct Substitute {
  void* function = nullptr;
  std::vector<std::uint32_t> parameter_offsets;
  std::uint32_t parameter_bytes = 0;
  std::vector<std::byte> extra_argument;
};

// What becomes of one launch.
struct Plan {
  Verdict verdict = nullptr;
  Source* source = nullptr;  // that instruments it: also with a verdict, if it could not be stopped in time
  Substitutes substitutes;
  bool runs_alone = false;  // it ends within its launch call, and no other may start until then
  Seconds overhead{};       // spent on getting ready, without the waits for the GPU

  bool needs_exact_time = false;

  [[nodiscard]] bool is_timed() const { return needs_exact_time || (source != nullptr && !runs_alone); }
  // Whether it may take hundreds of times as long as it would.
  [[nodiscard]] bool is_patched() const { return source != nullptr && !runs_alone && substitutes.empty(); }
  [[nodiscard]] Code code() const {
    return is_patched() ? Code::patched : source != nullptr ? Code::copy : Code::plain;
  }
};

// One way of measuring, in one context. It adds what it measures to the Tally. Which launches it gets, and when their
// counts are saved, is not its concern.
class Source {
 public:
  virtual ~Source() = default;

  // Null if it can try this batch.
  virtual Verdict obstacle_to(const Batch& batch, StreamId stream) = 0;
  // Whether one such launch can run unpatched at no cost to the next.
  [[nodiscard]] virtual bool can_spare(const Batch& /*batch*/) const { return true; }
  // Every source hears of every launch. With a verdict it is to keep out of the way, and without one, to measure.
  virtual Plan before_launch(Batch& batch, Verdict verdict, StreamId stream) = 0;
  // One of these follows if the plan names this source. The first returns the launch's cost, if that is known already.
  virtual std::optional<Seconds> after_launch(const Batch& batch) = 0;
  virtual void after_refused_launch() {}
  // It was to measure this batch, but another source could not get out of the way.
  virtual void after_passed_over(const Batch& /*batch*/) {}

  // Returns whether it will measure the graph, so that the other sources can keep out of the way.
  virtual bool before_instantiate(Batch& /*graph*/, Verdict /*verdict*/) { return false; }
  // Before work other than kernels that can hold a stream until the program lets it go.
  virtual void before_hold(StreamId /*stream*/) {}
  virtual void before_capture() {}
  // Before the program starts a clock. What it times must not include any work of ours.
  virtual void before_timing(StreamId /*stream*/) {}

  // Counts that are still on the GPU.
  [[nodiscard]] virtual bool has_unread_counts() const { return false; }
  virtual void read_counts(const Idle& /*idle*/) {}
  virtual void abandon_counts(const Reason& /*reason*/) {}
};

// A graph runs its kernels that were not chosen along with those that were.
inline Verdict verdict_on(const Launch& launch, Verdict of_batch) {
  if (!launch.kernel->chosen) return &reasons::other_name;
  return launch.is_conditional && of_batch == &reasons::conditional_graph ? &reasons::conditional_node : of_batch;
}

}  // namespace lanescope::collector
