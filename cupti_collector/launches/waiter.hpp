#pragma once

#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Whether it reads in a loop what something outside it may have to write first.
bool polls(const Launch& launch);

// Waits for one context to become idle. A running kernel may be waiting for the very launch that is held back
// meanwhile, so how long to wait depends on what is running.
class Waiter {
 public:
  explicit Waiter(Gpu& gpu) : gpu_(gpu), started_(gpu.now()) {}

  // Whether it may not finish until the program does something more.
  [[nodiscard]] bool may_wait(const Batch& batch) const;
  void note_launched(const BatchPointer& batch);
  void note_held_stream();  // by a host function, or a wait for a value or a semaphore
  // Whether a wait would now show that a kernel does finish by itself.
  [[nodiscard]] bool has_kernel_on_trial() const { return on_trial_ != nullptr; }

  // `own` is the stream that the caller is about to use: what runs there would have delayed it anyway.
  Idle wait_until_idle(std::optional<StreamId> own);
  Idle idle_now() { return wait_for_all(Seconds::zero()); }
  Idle wait_without_end() { return wait_for_all(Seconds::max()); }
  [[nodiscard]] Seconds time_waited() const { return waited_; }

 private:
  enum class Holding : std::uint8_t { nothing, unlikely, likely };

  Idle wait_for_all(Seconds patience);
  bool wait_for_stream(StreamId stream, Seconds patience);
  template <typename Wait>
  std::invoke_result_t<Wait, Seconds> within_allowance(Seconds allowance, Seconds& lost, Wait wait);

  Gpu& gpu_;
  Seconds started_;
  Holding holding_ = Holding::nothing;  // by the work since the context was last idle
  BatchPointer on_trial_;
  int long_waits_ = 0;
  Seconds waited_{};
  Seconds lost_on_own_stream_{};
  Seconds lost_on_other_streams_{};
};

}  // namespace lanescope::collector
