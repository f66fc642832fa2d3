#pragma once

#include <deque>

#include "cupti_collector/driver/events.hpp"
#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Times measured launches on the GPU. The time includes CUPTI's work in the launch call, but not the stream's queue.
// Any thread may use it.
class Stopwatch {
 public:
  CUevent start(CUstream stream);
  void stop(CUevent started, CUstream stream, BatchPointer batch);
  void cancel(CUevent started);

  std::vector<Timing> take_finished();
  // The batch that has been running for seconds, as far as repeated calls can tell.
  BatchPointer slow_batch(Seconds now);

 private:
  struct Lap {
    CUevent start;
    CUevent end;
    BatchPointer batch;
    std::optional<Seconds> seen_running;
  };

  std::mutex mutex_;
  std::deque<Lap> laps_;
  EventPool events_;
};

}  // namespace lanescope::collector
