#include "cupti_collector/sources/hardware_counters/counter_source.hpp"

namespace lanescope::collector {

Verdict CounterSource::obstacle_to(const Batch& batch, StreamId /*stream*/) {
  if (batch.is_graph) return &reasons::replay_of_graph;
  if (batch.any(polls)) return &reasons::replay_may_wait;
  return was_refused_ ? &reasons::refused : nullptr;
}

Plan CounterSource::before_launch(Batch& /*batch*/, Verdict verdict, StreamId stream) {
  if (verdict != nullptr) return {verdict};
  const Idle idle = waiter_.wait_until_idle(stream);
  if (!idle) return {&reasons::gpu_busy};
  started_ = gpu_.now();
  was_refused_ = !api_.start(idle);
  return was_refused_ ? Plan{&reasons::refused} : Plan{.source = this, .runs_alone = true};
}

std::optional<Seconds> CounterSource::after_launch(const Batch& batch) {
  const Launch& launch = batch.launches.front();
  LaunchGroup counted = launch.alone();
  counted.shape.counters = api_.stop();
  tally_.add_unmeasured(*launch.kernel, counted,
                        counted.shape.counters.empty() ? reasons::not_counted : reasons::counters_only);
  return gpu_.now() - started_;
}

}  // namespace lanescope::collector
