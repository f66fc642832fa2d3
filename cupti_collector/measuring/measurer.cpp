#include "cupti_collector/measuring/measurer.hpp"

#include <ranges>

namespace lanescope::collector {

Plan Measurer::before_launch(Batch& batch, StreamId stream) {
  catch_up(batch, stream);
  Plan plan = assign(batch, stream);
  if (stalls_) {
    plan.needs_exact_time = needs_exact_time(batch, plan);
    stalls_->before_launch(batch, plan, stream);
  }
  return plan;
}

Plan Measurer::assign(Batch& batch, StreamId stream) {
  const auto ask = [&](Source& source, Verdict verdict) {
    const Plan plan = source.before_launch(batch, verdict, stream);
    if (plan.source == nullptr || !Sampler::has_first_launch(batch)) policy_.sampler.charge(plan.overhead);
    return plan;
  };
  const Plan wanted = choose(batch, stream);
  for (const std::unique_ptr<Source>& other : sources_) {
    if (other.get() == wanted.source) continue;
    // One that cannot get out of the way keeps the launch.
    const Plan plan = ask(*other, wanted.verdict != nullptr ? wanted.verdict : &reasons::other_source);
    if (plan.source == nullptr) continue;
    if (wanted.source != nullptr) wanted.source->after_passed_over(batch);
    return plan;
  }
  return wanted.source == nullptr ? wanted : ask(*wanted.source, nullptr);
}

void Measurer::after_launch(const BatchPointer& batch, const Plan& plan) {
  for (const auto [i, launch] : std::views::enumerate(batch->launches)) {
    schedule_.note_launch(plan.is_timed() || plan.source != nullptr || !launch.kernel->launched);
    launch.kernel->launched = true;
    if (plan.verdict != nullptr && !plan.verdict->by_choice) launch.kernel->was_passed_over = true;
    if (plan.source == nullptr) {
      tally_.add_unmeasured(*launch.kernel, launch.alone(), *verdict_on(launch, plan.verdict));
    } else if (!plan.substitutes.empty() && plan.substitutes[i] == nullptr) {  // in a graph whose others have copies
      const Verdict verdict = batch->has_unknown_launches ? &reasons::conditional_graph : &reasons::fragile_graph;
      tally_.add_unmeasured(*launch.kernel, launch.alone(), *verdict_on(launch, verdict));
    }
    for (const LoadedKernel& child : launch.kernel->children)
      tally_.add_unmeasured(child, {{.launches = 1}}, child.chosen ? reasons::from_device : reasons::other_name);
  }
  if (plan.verdict == nullptr) {
    policy_.sampler.note_measured(*batch);
    Timekeeper::note_counted(*batch);
  }
  if (plan.source != nullptr) {
    if (const std::optional<Seconds> cost = plan.source->after_launch(*batch)) policy_.sampler.learn({batch, *cost});
  }
  last_was_patched_ = plan.is_patched();
  waiter_.note_launched(batch);
}

void Measurer::after_refused_launch(const Plan& plan) {
  if (plan.source != nullptr) plan.source->after_refused_launch();
}

void Measurer::before_instantiate(Batch& graph) {
  Verdict verdict = policy_.chooser.may_choose_later(graph) ? nullptr : &reasons::other_name;
  for (const std::unique_ptr<Source>& source : sources_) {
    if (source->before_instantiate(graph, verdict)) verdict = &reasons::other_source;
  }
}

void Measurer::before_hold(StreamId stream) {
  for (const std::unique_ptr<Source>& source : sources_) source->before_hold(stream);
  waiter_.note_held_stream();
}

void Measurer::before_capture() {
  for (const std::unique_ptr<Source>& source : sources_) source->before_capture();
}

void Measurer::before_timed_event(StreamId stream) {
  if (policy_.sampler.takes_all() || !timing_.note_event()) return;
  for (const std::unique_ptr<Source>& source : sources_) source->before_timing(stream);
  last_was_patched_ = false;
}

void Measurer::save_if_idle() {
  if (waiter_.has_kernel_on_trial()) waiter_.idle_now();
  const Seconds before = gpu_.now();
  if (!schedule_.is_due(before) || (has_unread_counts() && !read_counts(waiter_.idle_now()))) return;
  take_timings();
  if (stalls_) stalls_->fetch();
  save_();
  schedule_.note_saved(before, gpu_.now());
}

void Measurer::before_teardown() {
  read_everything();
  save_if_idle();
}

void Measurer::before_exit() {
  read_everything();
  abandon_counts(reasons::still_running);
}

void Measurer::abandon_counts(const Reason& reason) {
  for (const std::unique_ptr<Source>& source : sources_) source->abandon_counts(reason);
}

// Lets the last launch finish, if that tells what it cost. Otherwise the program could queue a thousand slow launches
// before the first has shown that it is slow.
void Measurer::catch_up(const Batch& next, StreamId stream) {
  // A kernel that faults takes all unread counts with it, and a first launch is the likeliest to.
  const bool is_first = next.any([](const Launch& launch) { return !launch.kernel->launched; });
  const bool must_read = has_unread_counts() && (is_first || schedule_.is_overdue(gpu_.now()));
  if (must_read || (last_was_patched_ && !policy_.sampler.takes_all())) {
    const bool has_finished =
        is_first ? read_counts(waiter_.wait_until_idle(stream)) : waiter_.wait_until_idle(stream).owns_lock();
    if (has_finished) save_if_idle();
  }
  take_timings();
}

void Measurer::take_timings() {
  for (const Timing& timing : gpu_.take_timings()) {
    if (timing.code != Code::plain) policy_.sampler.learn(timing);
    if (!stalls_ || !timing.is_valid || timing.code == Code::patched) continue;
    if (timing.code == Code::copy) Timekeeper::learn(timing);
    if (timing.batch->is_graph) continue;
    tally_.with_times([&](TimeTally& times) {
      times.add_duration(timing.batch->launches.front(), timing.duration, timing.code == Code::copy);
    });
  }
}

void Measurer::read_everything() {
  if (has_unread_counts()) read_counts(waiter_.wait_until_idle(std::nullopt));
  if (!stalls_) return;
  // Samples alone are not worth a wait.
  if (stalls_->has_unfetched_samples()) stalls_->fetch_all(waiter_.idle_now());
  take_timings();
}

bool Measurer::needs_exact_time(Batch& batch, const Plan& plan) {
  if (batch.is_graph || batch.launches.empty() || plan.is_patched()) return false;
  if (plan.source != nullptr) return Timekeeper::needs_exact_time(batch);
  if (plan.verdict == &reasons::for_time) return true;
  if (plan.verdict == &reasons::timed) return !timing_.has_seen_timer() && Timekeeper::joins_the_program(batch);
  return plan.verdict != nullptr && !plan.verdict->by_choice && timekeeper_.takes_spare(batch);
}

// Either a verdict or a source.
Plan Measurer::choose(Batch& batch, StreamId stream) {
  Verdict verdict = policy_.chooser.judge(batch);
  if (!batch.built_in.empty()) return {.source = sources_.front().get()};  // it counts in any case
  if (verdict == nullptr && !policy_.sampler.takes_all()) verdict = timing_.judge(batch);
  if (verdict != nullptr) return {verdict};
  for (const std::unique_ptr<Source>& source : sources_) {
    verdict = source->obstacle_to(batch, stream);
    if (verdict != nullptr) continue;
    if (!policy_.sampler.wants(batch, gpu_.now())) return {&reasons::sampled};
    const bool may_time = stalls_ && !policy_.sampler.takes_all() && source->can_spare(batch);
    return may_time && Timekeeper::takes_from_counting(batch) ? Plan{&reasons::for_time} : Plan{.source = source.get()};
  }
  return {verdict};
}

bool Measurer::has_unread_counts() const { return std::ranges::any_of(sources_, &Source::has_unread_counts); }

bool Measurer::read_counts(Idle idle) {
  if (!idle) return false;
  for (const std::unique_ptr<Source>& source : sources_) source->read_counts(idle);
  return true;
}

}  // namespace lanescope::collector
