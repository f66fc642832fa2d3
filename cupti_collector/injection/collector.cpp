#include "cupti_collector/injection/collector.hpp"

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
}

void Collector::save() {
  const std::scoped_lock lock(process_.mutex);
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
  auto work = std::make_unique<Work>(Work{context, stream, find_kernels(*context)});

  const std::unique_lock gate = pass_gate(*context, lock);
  if (work->kernels != nullptr) {
    work->submission = {work->kernels->launches, Streams::id_of(stream), work->kernels->has_unknown_launches};
    work->verdict = context->measurer.before_launch(work->submission);
  }
  ++context->calls_in_progress;
  return work;
}

std::unique_ptr<Work> Collector::begin_kernel(CUcontext handle, CUstream stream, const KernelCall& call) {
  return begin(handle, stream, [&](Context& context) -> std::shared_ptr<GraphLaunches> {
    KernelPointer kernel = context.kernel(call.function);
    if (kernel == nullptr) return nullptr;
    return std::make_shared<GraphLaunches>(
        GraphLaunches{{{std::move(kernel), call.grid, call.block, call.dynamic_shared_bytes}}});
  });
}

std::unique_ptr<Work> Collector::begin_graph(CUcontext handle, CUstream stream, CUgraphExec graph) {
  return begin(handle, stream, [&](Context& /*context*/) {
    const auto known = graphs_.find(graph);
    return known != graphs_.end() ? known->second
                                  : std::make_shared<const GraphLaunches>(GraphLaunches{.has_unknown_launches = true});
  });
}

std::unique_ptr<Work> Collector::begin_other_work(CUcontext handle, CUstream stream) {
  return begin(handle, stream, [](Context& /*context*/) { return nullptr; });
}

void Collector::end(const Work& work, bool accepted) {
  std::unique_lock lock(process_.mutex);
  --work.context->calls_in_progress;
  if (!accepted) return;
  work.context->streams.mark(work.stream);
  work.context->measurer.after_launch(work.submission, work.verdict);
  // A launch from a late destructor has no exit handler behind it.
  if (process_.stage == Process::Stage::exiting) {
    lock.unlock();
    at_exit();
  }
}

void Collector::before_instantiate(CUcontext handle, CUgraph graph) {
  std::unique_lock lock(process_.mutex);
  const std::shared_ptr<Context> context = context_for(handle);
  const GraphLaunches kernels = launches_of(graph, *context);
  const std::unique_lock gate = pass_gate(*context, lock);
  context->measurer.before_instantiate({kernels.launches, 0, kernels.has_unknown_launches});
}

void Collector::describe_graph(CUcontext handle, CUgraphExec executable, CUgraph graph) {
  const std::scoped_lock lock(process_.mutex);
  auto launches = std::make_shared<const GraphLaunches>(launches_of(graph, *context_for(handle)));
  if (launches->has_unknown_launches) {
    process_.tally.add_problem(
        "The kernels inside a graph's conditional nodes are neither measured nor listed. Launch them outside a graph "
        "to "
        "measure them.");
  }
  graphs_[executable] = std::move(launches);
}

void Collector::forget_graph(CUgraphExec executable) {
  const std::scoped_lock lock(process_.mutex);
  graphs_.erase(executable);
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
  if (const std::unique_lock gate(context->gate, std::try_to_lock); gate) context->measurer.after_synchronize();
}

void Collector::for_each_context(void (Measurer::*step)()) {
  std::unique_lock lock(process_.mutex);
  drop_destroyed_contexts();
  for (const auto contexts = contexts_; const auto& [handle, context] : contexts) {
    const std::unique_lock gate = pass_gate(*context, lock);
    (context->measurer.*step)();
  }
}

void Collector::at_exit() {
  for_each_context(&Measurer::before_exit);
  const std::scoped_lock lock(process_.mutex);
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
    if (const auto context = contexts_.extract(handle)) context.mapped()->measurer.after_context_destroyed();
  }
}

}  // namespace lanescope::collector
