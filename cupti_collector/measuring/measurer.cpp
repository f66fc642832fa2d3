#include "cupti_collector/measuring/measurer.hpp"

namespace lanescope::collector {
namespace {

constexpr Seconds checkpoint_interval{1};
constexpr Seconds free_checkpoint_time{0.05};
constexpr double checkpoint_share_of_run = 0.03;

// A graph runs its kernels that were not chosen along with those that were.
Verdict verdict_on(const Launch& launch, Verdict of_batch) {
  return launch.kernel->chosen ? of_batch : &reasons::other_name;
}

}  // namespace

Measurer::Measurer(Gpu& gpu, Policy& policy, Tally& tally)
    : gpu_(gpu),
      policy_(policy),
      tally_(tally),
      patcher_(gpu),
      waiter_(gpu),
      counter_run_(gpu, waiter_, policy.sampler),
      started_(gpu.now()),
      last_checkpoint_(started_) {}

Plan Measurer::before_launch(Batch& batch, StreamId stream) {
  if (policy_.takes_counters) {
    const Verdict left_out = policy_.chooser.judge(batch);
    return {left_out != nullptr ? left_out : counter_run_.start(batch, stream)};
  }
  catch_up(batch, stream);
  const auto busy_time = [&] { return gpu_.now() - waiter_.time_waited(); };
  const Seconds before = busy_time();
  const Patching patching_before = patcher_.state();

  Plan plan{judge(batch)};
  plan.verdict = prepare_for(batch, plan.verdict, stream);
  plan.patched = patcher_.state() != Patching::off && batch.countable;
  patcher_.note_submitted(batch);
  if (plan.patched) {
    if (plan.verdict != nullptr && !plan.verdict->by_choice) plan.verdict = nullptr;  // it is slow already
    for (const Launch& launch : batch.launches) window_.announce(launch, verdict_on(launch, plan.verdict));
  } else if (batch.is_graph && gpu_.loses_graphs_that_run_unpatched()) {
    batch.countable = false;
  }

  const bool is_free = plan.patched ? Sampler::has_first_launch(batch) : patching_before == Patching::off;
  if (!is_free) policy_.sampler.charge(busy_time() - before);
  return plan;
}

void Measurer::after_launch(const BatchPointer& batch, Plan plan) {
  for (const Launch& launch : batch->launches) {
    const bool is_news = plan.patched || plan.takes_counters() || !launch.kernel->launched;
    unsaved_ = std::max(unsaved_, is_news ? Unsaved::news : Unsaved::more_launches);
    launch.kernel->launched = true;
    if (plan.patched) {
      window_.count(launch);
    } else if (plan.takes_counters()) {
      counter_run_.finish(batch, tally_);
    } else {
      tally_.add_unmeasured(*launch.kernel, launch.shape(), *verdict_on(launch, plan.verdict));
    }
  }
  if (plan.verdict == nullptr) policy_.sampler.note_measured(*batch);
  last_was_patched_ = plan.patched;
  waiter_.note_launched(batch);
}

void Measurer::after_refused_launch(Plan plan) {
  if (plan.takes_counters()) counter_run_.cancel();
}

void Measurer::before_instantiate(Batch& graph) {
  if (policy_.takes_counters) return;
  const bool wanted = policy_.chooser.may_choose_later(graph) && !graph.has_unknown_launches;
  prepare_for(graph, wanted ? nullptr : &reasons::other_name, std::nullopt);
  patcher_.note_submitted(graph);
  graph.countable = patcher_.state() != Patching::off;
}

void Measurer::before_hold(StreamId stream) {
  if (patcher_.state() == Patching::lazy) stop_when_idle(stream);
  waiter_.note_held_stream();
}

void Measurer::checkpoint_if_idle() {
  if (waiter_.has_kernel_on_trial()) waiter_.is_idle();
  const bool due = unsaved_ == Unsaved::news ||
                   (unsaved_ == Unsaved::more_launches && gpu_.now() - last_checkpoint_ > checkpoint_interval);
  if (due && can_afford_checkpoint() && (window_.empty() || waiter_.is_idle())) checkpoint();
}

void Measurer::before_teardown() {
  if (!window_.empty() && waiter_.wait_until_idle(std::nullopt)) flush();
  checkpoint_if_idle();
}

void Measurer::before_exit() {
  if (!window_.empty() && waiter_.wait_until_idle(std::nullopt)) flush();
  abandon(reasons::still_running);
  unsaved_ = Unsaved::nothing;
}

// Lets the last launch finish, if that tells what it cost or that it waits for nothing. Otherwise the program could
// queue a thousand slow launches before the first has shown that it is slow.
void Measurer::catch_up(const Batch& next, StreamId stream) {
  // A kernel that faults takes all unflushed counts with it, and a first launch is the likeliest to.
  const bool is_first = next.any([](const Launch& launch) { return !launch.kernel->launched; });
  const bool flush_is_due =
      !window_.empty() &&
      (is_first || (gpu_.now() - last_checkpoint_ > checkpoint_interval && can_afford_checkpoint()));
  const bool paces = !policy_.sampler.takes_all() && (last_was_patched_ || waiter_.has_kernel_on_trial());
  if ((paces || flush_is_due) && waiter_.wait_until_idle(stream)) {
    if (is_first) flush();
    checkpoint_if_idle();
  }
  for (const Timing& timing : gpu_.take_timings()) policy_.sampler.learn(timing);
}

Verdict Measurer::judge(const Batch& batch) {
  if (const Verdict left_out = policy_.chooser.judge(batch)) return left_out;
  if (batch.has_unknown_launches) return &reasons::conditional_graph;
  if (patcher_.was_refused()) return &reasons::refused;
  if (!batch.countable) return &reasons::lost_graph;
  return policy_.sampler.wants(batch, gpu_.now()) ? nullptr : &reasons::sampled;
}

// Turns patching on for a batch without a verdict, and off for one with, as far as that is safe.
Verdict Measurer::prepare_for(const Batch& batch, Verdict verdict, std::optional<StreamId> stream) {
  const bool may_wait = !policy_.sampler.takes_all() && waiter_.may_wait(batch);
  const bool must_stop = verdict != nullptr || patcher_.would_crash(batch) ||
                         (patcher_.state() == Patching::lazy ? may_wait : !patcher_.covers(batch));
  const auto conflicts = [&](const Launch& launch) { return window_.conflicts_with(launch); };
  if (verdict != nullptr ? patcher_.state() == Patching::off : !must_stop && !batch.any(conflicts)) return verdict;

  // What cannot be kept apart now is sorted out when the window is settled.
  if (!waiter_.wait_until_idle(stream)) {
    if (patcher_.state() == Patching::off) return &reasons::gpu_busy;
    if (!patcher_.would_crash(batch)) return verdict;
    waiter_.wait_without_end();  // as lazy patching would
  }
  flush();
  if (must_stop) patcher_.stop();
  return verdict == nullptr && patcher_.state() == Patching::off ? patcher_.start(batch, may_wait) : verdict;
}

void Measurer::stop_when_idle(std::optional<StreamId> stream) {
  if (patcher_.state() == Patching::off || !waiter_.wait_until_idle(stream)) return;
  flush();
  patcher_.stop();
}

bool Measurer::can_afford_checkpoint() const {
  return spent_on_checkpoints_ < free_checkpoint_time + (gpu_.now() - started_) * checkpoint_share_of_run;
}

void Measurer::flush() {
  if (window_.empty()) return;
  if (std::optional<Flushed> flushed = gpu_.flush()) {
    // CUPTI takes a kernel that it has missed for patched, until it is disabled.
    if (window_.settle(std::move(*flushed), tally_)) patcher_.stop();
  } else {
    abandon(reasons::faulted);
  }
}

void Measurer::checkpoint() {
  const Seconds before = gpu_.now();
  flush();
  gpu_.save_checkpoint();
  unsaved_ = Unsaved::nothing;
  last_checkpoint_ = gpu_.now();
  spent_on_checkpoints_ += last_checkpoint_ - before;
}

}  // namespace lanescope::collector
