#pragma once

#include <deque>

#include "core/spool/checkpoint.hpp"
#include "cupti_collector/driver/events.hpp"
#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Times measured launches on the GPU. The time includes CUPTI's work in the launch call, but not the stream's queue.
// Any thread may use it.
class Stopwatch {
 public:
  CUevent start(CUstream stream);
  void stop(CUevent started, CUstream stream, BatchPointer batch, spool::SlowLaunch if_slow);
  void cancel(CUevent started);

  std::vector<Timing> take_finished();
  // That of the batch that has been running for seconds, as far as repeated calls can tell.
  spool::SlowLaunch slow_launch(Seconds now);

 private:
  struct Lap {
    CUevent start;
    CUevent end;
    BatchPointer batch;
    spool::SlowLaunch if_slow;
    std::optional<Seconds> seen_running;
  };

  std::mutex mutex_;
  std::deque<Lap> laps_;
  EventPool events_;
};

}  // namespace lanescope::collector
