#pragma once

#include "cupti_collector/measuring/gpu.hpp"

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
  bool wait_until_idle(std::optional<StreamId> own);
  bool is_idle() { return wait_for(std::nullopt, Seconds::zero()); }
  void wait_without_end() { wait_for(std::nullopt, Seconds::max()); }
  [[nodiscard]] Seconds time_waited() const { return waited_; }

 private:
  enum class Holding : std::uint8_t { nothing, unlikely, likely };

  bool wait_for(std::optional<StreamId> stream, Seconds patience);
  bool wait_within_allowance(std::optional<StreamId> stream, Seconds allowance, Seconds& lost);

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
