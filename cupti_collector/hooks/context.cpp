#include "cupti_collector/hooks/context.hpp"

#include <utility>

#include "cupti_collector/driver/device.hpp"
#include "cupti_collector/driver/imports.hpp"
#include "cupti_collector/sources/block_counters/block_source.hpp"
#include "cupti_collector/sources/sass_metrics/sass_source.hpp"

namespace lanescope::collector {

void Work::substitute_at(const CallSite& site) {
  const Substitute& substitute = *plan.substitutes.front();
  const std::optional<Transfer>& transfer = kernels->launches.front().kernel->copy.constants;
  if (!transfer || api.cuMemcpyDtoDAsync(transfer->to, transfer->from, transfer->bytes, stream) == CUDA_SUCCESS)
    arguments.put_into(site, substitute);
}

void Work::start_timing() {
  if (plan.is_timed()) started = context->gpu.stopwatch.start(stream, plan.needs_exact_time);
}

Context::Context(CUcontext handle, Process& process)
    : process_(process),
      device_(current_device()),
      description_(describe_device(device_)),
      gpu(handle, process.code_changes, [this] { return finish_returned_calls(); }),
      kernels(handle, uuid_of(device_), process.modules, process.code_changes, process.policy.chooser),
      sass_metrics_(handle, device_, process.sass_metrics, process.modules, process.tally),
      counters_(handle, device_, process.tally),
      pc_sampling_(handle, device_, description_, process.tally, [&process] { process.save_new_cubins(); }),
      copies_(handle, description_, process.modules, kernels),
      waiter_(gpu),
      measurer_(gpu, waiter_, process.policy, process.tally, [&process] { process.save(); }) {
  process.tally.add_device(uuid_of(device_), description_);
  add_sources();
}

void Context::add_sources() {
  const spool::Selection& selection = process_.selection;
  Tally& tally = process_.tally;
  if (selection.counters) return measurer_.add_source(std::make_unique<CounterSource>(counters_, gpu, waiter_, tally));
  if (selection.takes_time()) measurer_.measure_time(pc_sampling_);
  if (makes_copies()) measurer_.add_source(std::make_unique<BlockSource>(copies_, gpu, waiter_, tally));
  if (selection.engine != spool::engines::blocks)
    measurer_.add_source(std::make_unique<SassSource>(sass_metrics_, gpu, waiter_, tally, selection.all_launches));
}

bool Context::makes_copies() const {
  const std::string kind = spool::kind_of_gpu(description_.compute_major, description_.compute_minor);
  return !process_.selection.counters && process_.selection.counts_by_blocks_on(kind);
}

void Context::begin(Work& work) {
  std::unique_lock turn = take_turn();
  if (!std::exchange(has_begun_, true) && process_.selection.takes_time()) gpu.stopwatch.gate.prepare();
  if (work.kernels == nullptr) {
    measurer_.before_hold(work.stream_id);
  } else {
    work.plan = measurer_.before_launch(*work.kernels, work.stream_id);
  }
  ++calls_in_progress_;
  if (work.plan.is_patched() && !work.kernels->launches.empty()) {
    const LoadedKernel& largest = *std::ranges::max(work.kernels->launches, {}, &Launch::threads).kernel;
    work.if_slow = {largest.symbol, largest.why_not_rewritten};
  }
  if (work.plan.runs_alone) work.turn = std::move(turn);
}

void Context::end(Work& work, bool accepted) {
  if (work.plan.is_timed()) {
    accepted ? gpu.stopwatch.stop(work.started, work.stream, {.batch = work.kernels, .code = work.plan.code()},
                                  std::move(work.if_slow))
             : gpu.stopwatch.cancel(work.started);
    process_.save_new_cubins();
  }
  if (accepted && work.graph != nullptr) work.graph->after_launch(work.stream);
  if (accepted) gpu.streams.note_work(work.stream, work.stream_id);
  {
    const std::scoped_lock lock(returned_mutex_);
    returned_.push_back({work.kernels, work.plan, accepted, Modules::last_module_launched()});
  }
  const std::unique_lock turn = work.turn ? std::move(work.turn) : std::unique_lock(turn_, std::try_to_lock);
  if (turn) finish_returned_calls();
}

void Context::in_turn(const std::function<void(Measurer&)>& step) {
  const std::unique_lock turn = take_turn();
  step(measurer_);
}

void Context::save_if_idle() {
  const std::unique_lock turn(turn_, std::try_to_lock);
  if (!turn) return;
  finish_returned_calls();
  measurer_.save_if_idle();
}

void Context::begin_capture() {
  const std::unique_lock turn = take_turn();
  measurer_.before_capture();
  ++gpu.captures;
}

void Context::end_capture() {
  // The capture may have begun in another context.
  for (int captures = gpu.captures; captures > 0 && !gpu.captures.compare_exchange_weak(captures, captures - 1);) {
  }
}

void Context::release_counters() {
  const std::unique_lock turn = take_turn();
  counters_.release(gpu);
}

void Context::at_exit() {
  const std::unique_lock turn = take_turn();
  measurer_.before_exit();
  if (!pc_sampling_.is_enabled()) return;
  if (const Idle idle = waiter_.idle_now()) pc_sampling_.release(idle);
}

void Context::abandon(const Reason& reason) {
  gpu.has_ended = true;  // which also ends the wait of the thread whose turn it is
  in_turn([&](Measurer& measurer) { measurer.abandon_counts(reason); });
}

std::unique_lock<std::mutex> Context::take_turn() {
  std::unique_lock turn(turn_);
  finish_returned_calls();
  return turn;
}

bool Context::finish_returned_calls() {
  std::vector<ReturnedCall> calls;
  {
    const std::scoped_lock lock(returned_mutex_);
    calls.swap(returned_);
  }
  calls_in_progress_ -= static_cast<int>(calls.size());
  for (const ReturnedCall& call : calls) finish(call);
  return calls_in_progress_ == 0;
}

void Context::finish(const ReturnedCall& call) {
  if (!call.accepted) return Measurer::after_refused_launch(call.plan);
  if (call.kernels == nullptr) return;
  measurer_.after_launch(call.kernels, call.plan);
  if (!call.plan.is_patched()) return;
  for (const Launch& launch : call.kernels->launches) {
    LoadedKernel& kernel = *launch.kernel;
    if (kernel.was_measured) continue;
    kernel.cubin =
        process_.modules.cubin_of(kernel.symbol, call.kernels->is_graph ? std::nullopt : std::optional(call.module));
  }
}

}  // namespace lanescope::collector
