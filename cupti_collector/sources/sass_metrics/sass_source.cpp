#include "cupti_collector/sources/sass_metrics/sass_source.hpp"

namespace lanescope::collector {

Verdict SassSource::obstacle_to(const Batch& batch, StreamId /*stream*/) {
  if (const Verdict verdict = reason_never_to_patch(batch)) return verdict;
  if (patcher_.was_refused()) return &reasons::refused;
  return batch.countable ? nullptr : &reasons::lost_graph;
}

Verdict SassSource::reason_never_to_patch(const Batch& batch) const {
  if (batch.has_unknown_launches) return &reasons::conditional_graph;
  if (batch.would_be_changed_by_cupti()) return &reasons::fragile_graph;
  const bool is_fragile = batch.any([](const Launch& launch) { return launch.kernel->is_fragile; });
  return is_fragile && !takes_risks_ ? &reasons::fragile : nullptr;
}

Plan SassSource::before_launch(Batch& batch, Verdict verdict, StreamId stream) {
  // If the last launch finishes now, it has shown that it waits for nothing.
  if (verdict != &reasons::timed && !takes_risks_ && waiter_.has_kernel_on_trial()) waiter_.wait_until_idle(stream);
  const auto busy_time = [&] { return gpu_.now() - waiter_.time_waited(); };
  const Seconds before = busy_time();
  const bool was_patching = patcher_.state() != Patching::off;

  Plan plan{prepare_for(batch, verdict, stream)};
  patcher_.note_submitted(batch);
  if (patcher_.state() != Patching::off && batch.countable) {
    plan.source = this;
    if (plan.verdict != nullptr && !plan.verdict->by_choice) plan.verdict = nullptr;  // it is slow already
    for (const Launch& launch : batch.launches) unflushed_.announce(launch, verdict_on(launch, plan.verdict));
  } else if (batch.is_graph && api_.loses_graphs_that_run_unpatched()) {
    batch.countable = false;
  }
  if (was_patching || plan.source != nullptr) plan.overhead = busy_time() - before;
  return plan;
}

std::optional<Seconds> SassSource::after_launch(const Batch& batch) {
  for (const Launch& launch : batch.launches) unflushed_.count(launch, tally_);
  return std::nullopt;
}

bool SassSource::before_instantiate(Batch& graph, Verdict verdict) {
  prepare_for(graph, verdict != nullptr ? verdict : reason_never_to_patch(graph), std::nullopt);
  patcher_.note_submitted(graph);
  return graph.countable = patcher_.state() != Patching::off;
}

void SassSource::before_hold(StreamId stream) {
  if (patcher_.state() == Patching::lazy) stop_when_idle(stream);
}

void SassSource::read_counts(const Idle& idle) {
  if (unflushed_.empty()) return;
  if (std::optional<Flushed> flushed = api_.flush(idle)) {
    // CUPTI takes a kernel that it has missed for patched, until it is disabled.
    if (unflushed_.settle(std::move(*flushed), tally_)) patcher_.stop(idle);
  } else {
    abandon_counts(reasons::faulted);
  }
}

// Turns patching on for a batch without a verdict, and off for one with, as far as that is safe.
Verdict SassSource::prepare_for(const Batch& batch, Verdict verdict, std::optional<StreamId> stream) {
  const bool may_wait = !takes_risks_ && waiter_.may_wait(batch);
  const bool must_stop = verdict != nullptr || patcher_.would_crash(batch) ||
                         (patcher_.state() == Patching::lazy ? may_wait : !patcher_.covers(batch));
  const auto conflicts = [&](const Launch& launch) { return unflushed_.conflicts_with(launch); };
  if (verdict != nullptr ? patcher_.state() == Patching::off : !must_stop && !batch.any(conflicts)) return verdict;

  // What cannot be kept apart now is sorted out at the next flush.
  Idle idle = waiter_.wait_until_idle(stream);
  if (!idle && patcher_.state() == Patching::off) return &reasons::gpu_busy;
  if (!idle && patcher_.would_crash(batch)) idle = waiter_.wait_without_end();  // as lazy patching would
  if (!idle) return verdict;
  read_counts(idle);
  if (must_stop) patcher_.stop(idle);
  return verdict == nullptr && patcher_.state() == Patching::off ? patcher_.start(batch, may_wait, idle) : verdict;
}

void SassSource::stop_when_idle(std::optional<StreamId> stream) {
  if (patcher_.state() == Patching::off) return;
  if (const Idle idle = waiter_.wait_until_idle(stream)) {
    read_counts(idle);
    patcher_.stop(idle);
  }
}

}  // namespace lanescope::collector
