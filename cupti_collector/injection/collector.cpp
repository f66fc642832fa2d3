#include "cupti_collector/injection/collector.hpp"

#include <utility>

namespace lanescope::collector {
namespace {

// Takes the context's gate, which has to come before the process's mutex.
std::unique_lock<std::mutex> pass_gate(Context& context, std::unique_lock<std::mutex>& process_lock) {
  process_lock.unlock();
  std::unique_lock gate(context.gate);
  process_lock.lock();
  return gate;
}

}  // namespace

void Collector::report_problem(const std::string& problem) {
  const std::scoped_lock lock(process_.mutex);
  process_.tally.add_problem(problem);
  process_.save();
}

template <typename FindKernels>
std::unique_ptr<Work> Collector::begin(CUcontext handle, CUstream stream, FindKernels find_kernels) {
  std::unique_lock lock(process_.mutex);
  const std::shared_ptr<Context> context = context_for(handle);
  if (context->is_capturing(stream)) return nullptr;
  if (process_.stage == Process::Stage::starting) {
    process_.stage = Process::Stage::working;
    process_.save();
  }
  auto work = std::make_unique<Work>(Work{context, stream, Streams::id_of(stream), find_kernels(*context)});

  std::unique_lock gate = pass_gate(*context, lock);
  if (work->kernels == nullptr) {
    context->measurer.before_hold(work->stream_id);
  } else {
    work->plan = context->measurer.before_launch(*work->kernels, work->stream_id);
    if (work->plan.patched) work->started = context->stopwatch.start(stream);
    if (work->plan.takes_counters()) work->gate = std::move(gate);
  }
  ++context->calls_in_progress;
  return work;
}

std::unique_ptr<Work> Collector::begin_kernel(CUcontext handle, CUstream stream, const KernelCall& call) {
  return begin(handle, stream, [&](Context& context) {
    auto batch = std::make_shared<Batch>();
    if (KernelPointer kernel = context.kernel(call.function)) {
      batch->launches.push_back({std::move(kernel), call.grid, call.block, call.dynamic_shared_bytes});
    }
    return batch;
  });
}

std::unique_ptr<Work> Collector::begin_graph(CUcontext handle, CUstream stream, CUgraphExec graph) {
  return begin(handle, stream, [&](Context& /*context*/) {
    const auto known = graphs_.find(graph);
    return known != graphs_.end() ? known->second.batch()
                                  : std::make_shared<Batch>(Batch{.has_unknown_launches = true});
  });
}

std::unique_ptr<Work> Collector::begin_hold(CUcontext handle, CUstream stream) {
  return begin(handle, stream, [](Context& /*context*/) { return nullptr; });
}

void Collector::end(Work& work, bool accepted) {
  std::unique_lock lock(process_.mutex);
  Context& context = *work.context;
  --context.calls_in_progress;
  if (!accepted) {
    context.measurer.after_refused_launch(work.plan);
    return context.stopwatch.cancel(work.started);
  }
  context.streams.note_work(work.stream, work.stream_id);
  if (work.kernels != nullptr) context.measurer.after_launch(work.kernels, work.plan);
  work.gate = {};
  if (work.plan.patched) {
    context.stopwatch.stop(work.started, work.stream, work.kernels);
    for (const Launch& launch : work.kernels->launches) {
      LoadedKernel& kernel = *launch.kernel;
      if (!kernel.was_measured) kernel.cubin = process_.modules.cubin_of(kernel.symbol, work.kernels->is_graph);
    }
    if (process_.unsaved_cubins.empty()) process_.save_cubins();
  }
  // A launch from a late destructor has no exit handler behind it.
  if (process_.stage == Process::Stage::exiting) {
    lock.unlock();
    at_exit();
  }
}

std::unique_ptr<Graph> Collector::before_instantiate(CUcontext handle, CUgraph graph) {
  std::unique_lock lock(process_.mutex);
  const std::shared_ptr<Context> context = context_for(handle);
  auto described = std::make_unique<Graph>(graph, *context);
  if (described->batch()->has_unknown_launches) {
    process_.tally.add_problem(
        "The kernels inside a graph's conditional nodes are neither measured nor listed. "
        "Launch them outside a graph to measure them.");
  }
  const std::unique_lock gate = pass_gate(*context, lock);
  context->measurer.before_instantiate(*described->batch());
  return described;
}

void Collector::add_graph(CUgraphExec executable, Graph graph) {
  const std::scoped_lock lock(process_.mutex);
  graphs_.insert_or_assign(executable, std::move(graph));
}

void Collector::change_graph(CUcontext handle, CUgraphExec executable,
                             const std::function<void(Graph&, Context&)>& change) {
  const std::scoped_lock lock(process_.mutex);
  if (const auto known = graphs_.find(executable); known != graphs_.end()) change(known->second, *context_for(handle));
}

void Collector::forget_graph(CUgraphExec executable) {
  const std::scoped_lock lock(process_.mutex);
  graphs_.erase(executable);
}

void Collector::add_stream(CUcontext handle) {
  const std::scoped_lock lock(process_.mutex);
  context_for(handle)->streams.several = true;
}

void Collector::before_stream_destroyed(CUstream stream) {
  const std::scoped_lock lock(process_.mutex);
  drop_destroyed_contexts();
  for (const auto& [handle, context] : contexts_) context->streams.before_destroy(stream);
}

void Collector::begin_capture(CUcontext handle) {
  std::unique_lock lock(process_.mutex);
  const std::shared_ptr<Context> context = context_for(handle);
  const std::unique_lock gate = pass_gate(*context, lock);
  context->measurer.before_capture();
  ++context->captures;
}

void Collector::end_capture(CUcontext handle) {
  const std::scoped_lock lock(process_.mutex);
  int& captures = context_for(handle)->captures;
  captures = std::max(0, captures - 1);
}

void Collector::synchronized(CUcontext handle) {
  const std::scoped_lock lock(process_.mutex);
  const std::shared_ptr<Context> context = context_for(handle);
  if (const std::unique_lock gate(context->gate, std::try_to_lock); gate) context->measurer.checkpoint_if_idle();
}

void Collector::begin_code_change(CodeChange change) {
  if (change != CodeChange::load) {
    for_each_context([&](Context& context) {
      context.measurer.before_teardown();
      if (change == CodeChange::end_of_context) context.release_counters();
    });
  }
  const std::scoped_lock lock(process_.mutex);
  ++process_.code_changes;
}

void Collector::end_code_change() {
  const std::scoped_lock lock(process_.mutex);
  --process_.code_changes;
}

void Collector::look_around() {
  const std::scoped_lock lock(process_.mutex);
  if (process_.stage != Process::Stage::working || process_.code_changes > 0) return;
  drop_destroyed_contexts();
  spool::Progress progress = process_.tally.progress();
  for (const auto& [handle, context] : contexts_) {
    if (const Batch* slow = context->stopwatch.slow_batch(context->now()); slow != nullptr && !slow->launches.empty()) {
      progress.slow_kernel = std::ranges::max(slow->launches, {}, &Launch::threads).kernel->symbol;
    }
    if (const std::unique_lock gate(context->gate, std::try_to_lock); gate) context->measurer.checkpoint_if_idle();
  }
  process_.writer.write_progress(progress);
}

void Collector::detach() {
  const std::scoped_lock lock(process_.mutex);
  for (const auto& [handle, context] : std::exchange(contexts_, {})) context->measurer.abandon(reasons::detached);
  process_.unsaved_cubins.clear();
  process_.tally.note_lost_counts();
  process_.tally.add_problem(
      "The program shut CUPTI down, so later launches are neither measured nor listed. Turn its own profiler off.");
  process_.stage = Process::Stage::exiting;
  process_.save();
}

void Collector::for_each_context(const std::function<void(Context&)>& step) {
  std::unique_lock lock(process_.mutex);
  drop_destroyed_contexts();
  for (const auto contexts = contexts_; const auto& [handle, context] : contexts) {
    const std::unique_lock gate = pass_gate(*context, lock);
    step(*context);
  }
}

void Collector::at_exit() {
  for_each_context([](Context& context) { context.measurer.before_exit(); });
  const std::scoped_lock lock(process_.mutex);
  process_.writer.write_progress(process_.tally.progress());
  process_.stage = Process::Stage::exiting;
  process_.save();
}

std::shared_ptr<Context> Collector::context_for(CUcontext handle) {
  drop_destroyed_contexts();  // a new context may have an old one's handle
  std::shared_ptr<Context>& context = contexts_[handle];
  if (context == nullptr) context = std::make_shared<Context>(handle, process_);
  return context;
}

void Collector::drop_destroyed_contexts() {
  for (CUcontext handle : process_.modules.take_destroyed_contexts()) {
    if (const auto context = contexts_.extract(handle)) context.mapped()->measurer.abandon(reasons::still_running);
  }
}

}  // namespace lanescope::collector
