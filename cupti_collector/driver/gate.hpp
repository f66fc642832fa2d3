#pragma once

#include <atomic>
#include <optional>
#include <thread>

#include "cupti_collector/driver/imports.hpp"
#include "cupti_collector/launches/launch.hpp"

namespace lanescope::collector {

// Holds a stream until a launch and both of its events are in it. Otherwise an idle GPU would pass the first event at
// once, and the time would include the host's launch call. Any thread may use it.
class Gate {
 public:
  using Ticket = std::uint32_t;

  // Before the context's first launch, as pinning memory may wait for running kernels. The context is current.
  void prepare();
  // None if streams cannot be held here.
  std::optional<Ticket> close(CUstream stream);
  // Returns for how long it had been open already, because the launch call took too long.
  Seconds open(Ticket ticket);

 private:
  using Clock = std::chrono::steady_clock;

  // Returns whether it was closed.
  bool open_up_to(Ticket ticket);
  void watch(const std::stop_token& stop);

  std::atomic<Ticket>* opened_ = nullptr;  // which the GPU reads
  CUdeviceptr address_ = 0;
  std::atomic<Ticket> closed_ = 0;
  std::atomic<Ticket> forced_up_to_ = 0;
  std::atomic<Clock::time_point> forced_at_;
  std::jthread watchdog_;
};

}  // namespace lanescope::collector
