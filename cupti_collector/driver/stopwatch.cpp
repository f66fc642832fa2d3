#include "cupti_collector/driver/stopwatch.hpp"

namespace lanescope::collector {

CUevent Stopwatch::start(CUstream stream) {
  const std::scoped_lock lock(mutex_);
  return events_.record(stream);
}

void Stopwatch::cancel(CUevent started) {
  const std::scoped_lock lock(mutex_);
  events_.put_back(started);
}

void Stopwatch::stop(CUevent started, CUstream stream, BatchPointer batch, spool::SlowLaunch if_slow) {
  const std::scoped_lock lock(mutex_);
  laps_.push_back({started, events_.record(stream), std::move(batch), std::move(if_slow)});
}

std::vector<Timing> Stopwatch::take_finished() {
  const std::scoped_lock lock(mutex_);
  std::vector<Timing> timings;
  if (laps_.empty()) return timings;
  const RelaxedCaptureMode relaxed;
  // One launch may run for good on its stream while others pass it.
  constexpr int max_passed = 4;
  int running = 0;
  for (auto lap = laps_.begin(); lap != laps_.end() && running < max_passed;) {
    float milliseconds = 0;
    if (api.event_elapsed_time(&milliseconds, lap->start, lap->end) == CUDA_ERROR_NOT_READY) {
      ++running;
      ++lap;
      continue;
    }
    timings.push_back({std::move(lap->batch), Seconds(milliseconds / 1000)});
    events_.put_back(lap->start);
    events_.put_back(lap->end);
    lap = laps_.erase(lap);
  }
  return timings;
}

spool::SlowLaunch Stopwatch::slow_launch(Seconds now) {
  const std::scoped_lock lock(mutex_);
  constexpr Seconds slow{2};
  const RelaxedCaptureMode relaxed;
  const auto lap = std::ranges::find_if(laps_, [](const Lap& each) { return !has_passed(each.end); });
  if (lap == laps_.end() || !has_passed(lap->start)) return {};
  if (!lap->seen_running) lap->seen_running = now;
  return now - *lap->seen_running >= slow ? lap->if_slow : spool::SlowLaunch();
}

}  // namespace lanescope::collector
