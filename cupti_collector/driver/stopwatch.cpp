#include "cupti_collector/driver/stopwatch.hpp"

namespace lanescope::collector {

Stopwatch::Start Stopwatch::start(CUstream stream, bool is_exact) {
  const std::scoped_lock lock(mutex_);
  const std::optional<Gate::Ticket> ticket = is_exact ? gate.close(stream) : std::nullopt;
  return {events_.record(stream), ticket};
}

void Stopwatch::cancel(const Start& started) {
  if (started.ticket) gate.open(*started.ticket);
  const std::scoped_lock lock(mutex_);
  events_.put_back(started.event);
}

void Stopwatch::stop(const Start& started, CUstream stream, Timing timing, spool::SlowLaunch if_slow) {
  const std::scoped_lock lock(mutex_);
  Lap& lap = laps_.emplace_back(started.event, events_.record(stream), std::move(timing), std::move(if_slow));
  const Seconds late = started.ticket ? gate.open(*started.ticket) : Seconds();
  if (late > Seconds()) {
    const RelaxedCaptureMode relaxed;
    if (has_passed(lap.start)) lap.in_the_call = late;
  }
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
    const CUresult result = api.event_elapsed_time(&milliseconds, lap->start, lap->end);
    if (result == CUDA_ERROR_NOT_READY) {
      ++running;
      ++lap;
      continue;
    }
    Timing& timing = timings.emplace_back(std::move(lap->timing));
    timing.duration = std::max(Seconds(), Seconds(milliseconds / 1000) - lap->in_the_call);
    // What is left of a short launch after a long call is mostly the error of that call's time.
    timing.is_valid = result == CUDA_SUCCESS && timing.duration > lap->in_the_call / 100;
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
