#include "cupti_collector/choosing/sampler.hpp"

namespace lanescope::collector {
namespace {

constexpr Seconds free_time{3};
constexpr Seconds reserve_for_new_sizes{3};
constexpr double sampling_share_of_run = 0.1;
// Below this a launch does not fill the GPU, and more threads take no more time.
constexpr double threads_that_fill_a_gpu = 1 << 17;

Seconds expected_cost(const Launch& launch) {
  const LoadedKernel::Cost& last =
      launch.stratum().cost.threads > 0 ? launch.stratum().cost : launch.kernel->sampling.cost;
  const auto load = [](std::uint64_t threads) {
    return std::max(static_cast<double>(threads), threads_that_fill_a_gpu);
  };
  return last.time * load(launch.threads()) / load(last.threads);
}

}  // namespace

bool Sampler::has_first_launch(const Batch& batch) {
  return batch.any([](const Launch& launch) { return launch.kernel->chosen && !launch.kernel->sampling.has_begun; });
}

bool Sampler::wants(const Batch& batch, Seconds now) {
  const std::scoped_lock lock(mutex_);
  if (!started_) started_ = now;
  bool due = false;
  bool lacks_sample = false;
  Seconds cost{};
  for (const Launch& launch : batch.launches) {
    LoadedKernel::Stratum& stratum = launch.stratum();
    due = ++stratum.launches >= stratum.next || due;
    const bool is_novel = !batch.is_graph && stratum.repeats.counted > 0 && stratum.repeats.is_novel(batch.fingerprint);
    lacks_sample = lacks_sample || is_novel || (!stratum.has_sample && launch.kernel->was_measured);
    cost += expected_cost(launch);
  }
  if (takes_all_ || has_first_launch(batch)) return true;
  const Seconds own_time = std::max(Seconds::zero(), now - *started_ - spent_ - spent_on_first_launches_);
  // Without the reserve, cheap launches would always use the time up before a costly size had its turn.
  const Seconds reserve = lacks_sample ? reserve_for_new_sizes : Seconds::zero();
  return due && spent_ + cost <= free_time + reserve + own_time * sampling_share_of_run;
}

void Sampler::note_measured(const Batch& batch) {
  const std::scoped_lock lock(mutex_);
  // The gaps are random, so that they cannot fall in step with the program's loops.
  const double gap = spent_ < free_time ? 0 : std::uniform_real_distribution(0.0, 0.25)(random_);
  for (const Launch& launch : batch.launches) {
    launch.kernel->sampling.has_begun = true;
    LoadedKernel::Stratum& stratum = launch.stratum();
    stratum.next = stratum.launches + 1 + static_cast<std::uint64_t>(gap * static_cast<double>(stratum.launches));
  }
}

void Sampler::charge(Seconds time) {
  const std::scoped_lock lock(mutex_);
  spent_ += time;
}

void Sampler::learn(const Timing& timing) {
  const std::scoped_lock lock(mutex_);
  const Batch& batch = *timing.batch;
  const bool is_first = batch.any([](const Launch& launch) { return launch.kernel->sampling.cost.threads == 0; });
  (is_first ? spent_on_first_launches_ : spent_) += timing.duration;
  for (const Launch& launch : batch.launches) {
    launch.kernel->sampling.cost = launch.stratum().cost = {timing.duration / batch.launches.size(), launch.threads()};
  }
}

}  // namespace lanescope::collector
