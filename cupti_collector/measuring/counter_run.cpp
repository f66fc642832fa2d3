#include "cupti_collector/measuring/counter_run.hpp"

namespace lanescope::collector {

Verdict CounterRun::start(const Batch& batch, StreamId stream) {
  if (batch.is_graph) return &reasons::replay_of_graph;
  if (batch.any(polls)) return &reasons::replay_may_wait;
  if (was_refused_) return &reasons::refused;
  if (!sampler_.wants(batch, gpu_.now())) return &reasons::sampled;
  if (!waiter_.wait_until_idle(stream)) return &reasons::gpu_busy;
  started_ = gpu_.now();
  was_refused_ = !gpu_.start_counters();
  return was_refused_ ? &reasons::refused : &reasons::counters_only;
}

void CounterRun::finish(const BatchPointer& batch, Tally& tally) {
  const Launch& launch = batch->launches.front();
  Shape shape = launch.shape();
  shape.counters = gpu_.stop_counters();
  tally.add_unmeasured(*launch.kernel, shape, shape.counters.empty() ? reasons::not_counted : reasons::counters_only);
  sampler_.note_measured(*batch);
  sampler_.learn({batch, gpu_.now() - started_});
}

}  // namespace lanescope::collector
