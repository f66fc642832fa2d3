#include "cupti_collector/launches/waiter.hpp"

#include <cmath>

namespace lanescope::collector {
namespace {

// No GPU holds this many at once, so such a launch leaves no room for a kernel that it could wait for.
constexpr std::uint64_t threads_past_any_gpu = 1 << 19;
// Kernels that signal or communicate have few blocks.
constexpr std::uint64_t max_signalling_blocks = 64;

// Waits that run out cost at most these, and this share of the run each.
constexpr Seconds allowance_for_other_streams{1};
constexpr Seconds allowance_for_small_kernel{3};
constexpr Seconds allowance_for_large_kernel{30};
constexpr double waiting_share_of_run = 0.02;
// For work that shows no sign of waiting. It grows each time that it runs out, so that few slow launches pile up.
constexpr Seconds long_wait{60};
constexpr int long_waits_for_full_gpu = 3;

bool is_small(const Launch& launch) { return volume(launch.grid) <= max_signalling_blocks; }
}  // namespace

bool polls(const Launch& launch) {
  const Waiting& waiting = launch.kernel->waiting;
  return waiting.polls && (waiting.on_host || launch.threads() < threads_past_any_gpu);
}

bool Waiter::may_wait(const Batch& batch) const {
  return batch.holds_stream || batch.any([&](const Launch& launch) {
    // A warm-up launch may finish alone where the real one will not.
    const bool is_suspect = launch.kernel->waiting.spins || (is_small(launch) && gpu_.has_several_streams());
    return polls(launch) && (is_suspect || !launch.kernel->has_finished_alone);
  });
}

void Waiter::note_launched(const BatchPointer& batch) {
  const auto is_untried = [](const Launch& launch) {
    return polls(launch) && launch.kernel->chosen && !launch.kernel->has_finished_alone;
  };
  on_trial_ = batch->any(is_untried) ? batch : nullptr;
  if (batch->any([](const Launch& launch) { return launch.threads() >= threads_past_any_gpu && !polls(launch); })) {
    long_waits_ = std::max(long_waits_, long_waits_for_full_gpu);
  }
  if (!may_wait(*batch)) return;
  const bool small = batch->any([](const Launch& launch) { return polls(launch) && is_small(launch); });
  holding_ = std::max(holding_, small || batch->holds_stream ? Holding::likely : Holding::unlikely);
}

void Waiter::note_held_stream() {
  holding_ = Holding::likely;
  on_trial_ = nullptr;
}

template <typename Wait>
std::invoke_result_t<Wait, Seconds> Waiter::within_allowance(Seconds allowance, Seconds& lost, Wait wait) {
  const Seconds before = waited_;
  auto finished = wait(std::max(Seconds::zero(), allowance + (gpu_.now() - started_) * waiting_share_of_run - lost));
  if (!finished) lost += waited_ - before;
  return finished;
}

Idle Waiter::wait_until_idle(std::optional<StreamId> own) {
  const Seconds before = waited_;
  if (holding_ == Holding::nothing) {
    Idle idle = wait_for_all(long_wait * std::pow(4, long_waits_));
    if (!idle && waited_ - before >= long_wait) ++long_waits_;
    return idle;
  }
  const auto for_all = [this](Seconds patience) { return wait_for_all(patience); };
  const auto for_own = [&](Seconds patience) { return wait_for_stream(*own, patience); };
  const Seconds allowance = holding_ == Holding::likely ? allowance_for_small_kernel : allowance_for_large_kernel;
  if (!own) return within_allowance(allowance, lost_on_own_stream_, for_all);
  if (!within_allowance(allowance, lost_on_own_stream_, for_own)) return {};
  // If our own stream was slow, the others may be too.
  return within_allowance(allowance_for_other_streams + 2 * (waited_ - before), lost_on_other_streams_, for_all);
}

bool Waiter::wait_for_stream(StreamId stream, Seconds patience) {
  const Seconds before = gpu_.now();
  const bool finished = gpu_.wait_for_stream(stream, patience);
  waited_ += gpu_.now() - before;
  return finished;
}

Idle Waiter::wait_for_all(Seconds patience) {
  const Seconds before = gpu_.now();
  Idle idle = gpu_.wait_until_idle(patience);
  waited_ += gpu_.now() - before;
  if (!idle) return idle;

  if (const BatchPointer tried = std::move(on_trial_)) {
    for (const Launch& launch : tried->launches) launch.kernel->has_finished_alone = true;
  }
  holding_ = Holding::nothing;
  long_waits_ = 0;
  return idle;
}

}  // namespace lanescope::collector
