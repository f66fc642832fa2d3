#pragma once

#include <deque>

#include "cupti_collector/injection/events.hpp"
#include "cupti_collector/measuring/gpu.hpp"

namespace lanescope::collector {

// Times measured launches on the GPU. The time includes CUPTI's work in the launch call, but not the stream's queue.
class Stopwatch {
 public:
  CUevent start(CUstream stream) { return events_.record(stream); }
  void stop(CUevent started, CUstream stream, BatchPointer batch);
  void cancel(CUevent started) { events_.put_back(started); }

  std::vector<Timing> take_finished();
  // The batch that has been running for seconds, as far as repeated calls can tell.
  const Batch* slow_batch(Seconds now);

 private:
  struct Lap {
    CUevent start;
    CUevent end;
    BatchPointer batch;
    std::optional<Seconds> seen_running;
  };

  std::deque<Lap> laps_;
  EventPool events_;
};

}  // namespace lanescope::collector
