#include "cupti_collector/measuring/stall_sampler.hpp"

#include "cupti_collector/choosing/sampler.hpp"

namespace lanescope::collector {
namespace {

// Pausing takes a few milliseconds, so it must not come round much more often.
constexpr Seconds shortest_pause{0.1};

}  // namespace

void StallSampler::before_launch(const Batch& batch, const Plan& plan, StreamId stream) {
  if (plan.verdict == &reasons::other_name && !plan.is_patched()) return;
  const bool is_foreign = plan.is_patched() || (plan.verdict != nullptr && plan.verdict->by_choice);
  if (is_foreign && state_ == State::sampling) {
    pause(plan.verdict == &reasons::timer ? Idle() : waiter_.wait_until_idle(stream));
  } else if (!is_foreign && state_ == State::paused && plan.verdict != &reasons::timed) {
    if (plan.verdict == &reasons::for_time || (plan.source != nullptr && Sampler::has_first_launch(batch))) {
      resume(waiter_.wait_until_idle(stream));
    } else if (gpu_.now() - paused_at_ > shortest_pause &&
               batch.any([](const Launch& each) { return each.kernel->cubin.has_value(); })) {
      resume(waiter_.idle_now());
    }
  }
  note_launch(batch, plan, is_foreign);
}

void StallSampler::note_launch(const Batch& batch, const Plan& plan, bool is_foreign) {
  const bool is_sampled = state_ == State::sampling;
  has_launched_ = is_sampled;
  const bool is_wanted = plan.verdict == nullptr || !plan.verdict->by_choice;
  if (is_sampled ? !is_foreign && plan.substitutes.empty() : !is_wanted || !batch.is_graph) return;
  tally_.with_times([&](TimeTally& times) {
    for (const Launch& launch : batch.launches) {
      if (!is_sampled) {
        times.note_unsampled(launch);
      } else if (is_foreign) {
        times.note_foreign_samples(launch);
      } else if (launch.kernel->copy.origins != nullptr) {
        times.add_copy(*launch.kernel);
      }
    }
  });
}

void StallSampler::fetch() {
  if (state_ == State::sampling && !api_.fetch()) state_ = State::failed;
}

void StallSampler::fetch_all(const Idle& idle) {
  if (!has_unfetched_samples()) return;
  idle ? pause(idle) : fetch();
  paused_at_ = {};
}

void StallSampler::pause(const Idle& idle) {
  if (!idle) return;
  api_.stop(idle);
  state_ = api_.fetch() ? State::paused : State::failed;
  paused_at_ = gpu_.now();
}

void StallSampler::resume(const Idle& idle) {
  if (idle) state_ = api_.start(idle) ? State::sampling : State::failed;
}

}  // namespace lanescope::collector
