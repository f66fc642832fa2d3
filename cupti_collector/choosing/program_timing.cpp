#include "cupti_collector/choosing/program_timing.hpp"

#include "cupti_collector/choosing/sampler.hpp"
#include "cupti_collector/choosing/timekeeper.hpp"

namespace lanescope::collector {
namespace {

// A program that takes one time reports it, and chooses nothing by it.
constexpr int events_of_one_measurement = 2;
// These also cover the work between two measurements, which keeps the GPU's queue full.
constexpr int launches_after_event = 16;
// A program may time each of its steps, and still needs a sample. So few do not move a median.
constexpr std::uint64_t timed_launches_per_sample = 32;

// XLA holds the stream with this kernel until it has queued the launch that it wants to time.
bool is_timer(const Launch& launch) {
  return launch.kernel->waiting.on_host && launch.kernel->symbol.contains("DelayKernel");
}

}  // namespace

bool ProgramTiming::note_event() {
  if (events_ < events_of_one_measurement) {
    ++events_;
    return false;
  }
  launches_left_ = launches_after_event;
  return true;
}

Verdict ProgramTiming::judge(Batch& batch) {
  if (batch.any(is_timer)) {
    launches_left_ = launches_after_event;
    has_seen_timer_ = true;
    return &reasons::timer;
  }
  if (launches_left_ == 0) return nullptr;
  --launches_left_;
  // Tuners warm each candidate up, with the arguments that they go on to time it with.
  if (Sampler::has_first_launch(batch) || (!has_seen_timer_ && Timekeeper::is_novel(batch))) return nullptr;
  return ++batch.launches.front().kernel->timed_launches % timed_launches_per_sample == 0 ? nullptr : &reasons::timed;
}

}  // namespace lanescope::collector
