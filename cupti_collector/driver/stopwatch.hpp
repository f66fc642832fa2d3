#pragma once

#include <deque>

#include "core/spool/checkpoint.hpp"
#include "cupti_collector/driver/events.hpp"
#include "cupti_collector/driver/gate.hpp"
#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Times launches on the GPU, between two events in their own stream. Any thread may use it.
class Stopwatch {
 public:
  struct Start {
    CUevent event = nullptr;
    std::optional<Gate::Ticket> ticket;
  };

  // Unless it `is_exact`, the time may include the launch call, and CUPTI's work in it.
  Start start(CUstream stream, bool is_exact);
  void stop(const Start& started, CUstream stream, Timing timing, spool::SlowLaunch if_slow);
  void cancel(const Start& started);

  std::vector<Timing> take_finished();
  // That of the batch that has been running for seconds, as far as repeated calls can tell.
  spool::SlowLaunch slow_launch(Seconds now);

  Gate gate;

 private:
  struct Lap {
    CUevent start;
    CUevent end;
    Timing timing;
    spool::SlowLaunch if_slow;
    Seconds in_the_call{};  // of the time between the events
    std::optional<Seconds> seen_running;
  };

  std::mutex mutex_;
  std::deque<Lap> laps_;
  EventPool events_;
};

}  // namespace lanescope::collector
