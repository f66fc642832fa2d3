#include "cupti_collector/hooks/collector.hpp"

#include <ranges>
#include <utility>

namespace lanescope::collector {

void Collector::report_problem(const std::string& problem) {
  process_.tally.add_problem(problem);
  process_.save();
}

void Collector::note_failure(const std::exception& error) {
  process_.tally.add_problem(std::string("The collector failed (") + error.what() + "). Please report this.");
}

template <typename FindKernels>
std::unique_ptr<Work> Collector::begin(CUcontext handle, CUstream stream, FindKernels find_kernels) {
  const std::shared_ptr<Context> context = context_for(handle);
  if (context->gpu.is_capturing(stream)) return nullptr;
  if (auto starting = Process::Stage::starting;
      process_.stage.compare_exchange_strong(starting, Process::Stage::working))
    process_.save();
  auto work = std::make_unique<Work>(context, stream, Streams::id_of(stream), find_kernels(context->kernels));
  context->begin(*work);
  return work;
}

std::unique_ptr<Work> Collector::begin_kernel(CUcontext handle, CUstream stream, const KernelCall& call) {
  std::unique_ptr<Work> work = begin(handle, stream, [&](LoadedKernels& kernels) {
    auto batch = std::make_shared<Batch>(Batch{.takes_substitute = call.site.takes_substitute()});
    if (KernelPointer kernel = kernels.find(call.function)) {
      batch->fingerprint = call.site.fingerprint(*kernel) + volume(call.grid) * max_block_threads + volume(call.block);
      batch->launches.push_back(
          {std::move(kernel), call.grid, call.block, call.dynamic_shared_bytes, false, call.is_cooperative});
    }
    return batch;
  });
  if (work == nullptr) return work;
  if (!work->plan.substitutes.empty()) work->substitute_at(call.site);
  work->start_timing();
  return work;
}

std::unique_ptr<Work> Collector::begin_graph(CUcontext handle, CUstream stream, CUgraphExec& graph) {
  const std::shared_ptr<Graph> known = find_graph(graph);
  std::unique_ptr<Work> work = begin(handle, stream, [&](LoadedKernels& /*kernels*/) {
    return known != nullptr ? known->batch() : std::make_shared<Batch>(Batch{.has_unknown_launches = true});
  });
  if (work == nullptr) return work;
  work->graph = known;
  if (CUgraphExec twin = known != nullptr ? known->executable_for(work->plan.substitutes, stream) : nullptr)
    graph = twin;
  work->start_timing();
  return work;
}

std::unique_ptr<Work> Collector::begin_hold(CUcontext handle, CUstream stream) {
  return begin(handle, stream, [](LoadedKernels& /*kernels*/) { return nullptr; });
}

void Collector::end(Work& work, bool accepted) {
  work.context->end(work, accepted);
  // A launch from a late destructor has no exit handler behind it.
  if (accepted && process_.stage == Process::Stage::exiting) at_exit();
}

void Collector::list_multi_device(CUstream stream, const KernelCall& call) {
  CUcontext handle = nullptr;
  if (api.cuStreamGetCtx(stream, &handle) != CUDA_SUCCESS) return;
  const MadeCurrent current(handle);
  const std::shared_ptr<Context> context = context_for(handle);
  context->gpu.streams.note_work(stream, Streams::id_of(stream));
  if (const Launch launch{context->kernels.find(call.function), call.grid, call.block, call.dynamic_shared_bytes};
      launch.kernel)
    context->in_turn([&](Measurer& /*measurer*/) {
      process_.tally.add_unmeasured(*launch.kernel, launch.alone(), reasons::multi_device);
    });
}

void Collector::before_timed_event(CUcontext handle, CUstream stream) {
  const std::shared_ptr<Context> context = context_for(handle);
  if (context->gpu.is_capturing(stream)) return;
  context->in_turn([&](Measurer& measurer) { measurer.before_timed_event(Streams::id_of(stream)); });
}

void Collector::after_time_read(CUcontext handle) { context_for(handle)->in_turn(&Measurer::after_time_read); }

std::unique_ptr<Graph> Collector::before_instantiate(CUcontext handle, CUgraph graph, bool is_for_the_device) {
  const std::shared_ptr<Context> context = context_for(handle);
  auto described = std::make_unique<Graph>(graph, context->kernels, conditional_bodies);
  if (described->has_unlisted_kernels()) {
    process_.tally.add_problem(
        "Some kernels inside a graph's conditional nodes are neither measured nor listed. "
        "Launch them outside a graph to measure them.");
  }
  if (!is_for_the_device && context->makes_copies())
    described->offer_to_copies(!has_read_a_node && process_.selection.goes_by_name_alone());
  context->in_turn([&](Measurer& measurer) { measurer.before_instantiate(*described->batch()); });
  described->build_copies_in();
  return described;
}

void Collector::after_instantiate(CUgraphExec executable, std::unique_ptr<Graph> graph) {
  graph->after_instantiation(executable);
  const std::scoped_lock lock(mutex_);
  if (executable != nullptr) graphs_[executable] = std::move(graph);
}

void Collector::forget_graph(CUgraphExec executable) {
  if (const std::shared_ptr<Graph> graph = find_graph(executable)) graph->destroy_twin();
  const std::scoped_lock lock(mutex_);
  graphs_.erase(executable);
}

void Collector::add_stream(CUcontext handle) { context_for(handle)->gpu.streams.several = true; }

void Collector::before_stream_destroyed(CUstream stream) {
  for (const std::shared_ptr<Context>& context : live_contexts()) context->gpu.before_stream_destroyed(stream);
}

void Collector::begin_capture(CUcontext handle) { context_for(handle)->begin_capture(); }

void Collector::end_capture(CUcontext handle) { context_for(handle)->end_capture(); }

void Collector::synchronized(CUcontext handle) { context_for(handle)->save_if_idle(); }

void Collector::begin_code_change(CodeChange change) {
  if (change != CodeChange::load) {
    for (const std::shared_ptr<Context>& context : live_contexts()) {
      context->in_turn(&Measurer::before_teardown);
      if (change == CodeChange::end_of_context) context->release_counters();
    }
  }
  process_.code_changes.begin();
}

void Collector::end_code_change() {
  drop_destroyed_contexts();  // before any thread may turn to them again
  process_.code_changes.end();
}

void Collector::save_progress() {
  if (process_.stage != Process::Stage::working) return;
  spool::SlowLaunch slow;
  for (const std::shared_ptr<Context>& context : live_contexts()) {
    slow = std::max(slow, context->gpu.slow_launch());
    context->save_if_idle();
  }
  if (process_.tally.has_long_running_launches()) process_.save();
  process_.save_progress(slow);
}

void Collector::detach() {
  for (const std::shared_ptr<Context>& context : live_contexts()) context->abandon(reasons::detached);
  process_.tally.note_lost_counts();
  process_.stage = Process::Stage::exiting;
  report_problem(
      "The program shut CUPTI down, so later launches are neither measured nor listed. Turn its own profiler off.");
}

void Collector::at_exit() {
  for (const std::shared_ptr<Context>& context : live_contexts()) context->at_exit();
  process_.save_progress();
  process_.stage = Process::Stage::exiting;
  process_.save();
}

std::shared_ptr<Context> Collector::context_for(CUcontext handle) {
  drop_destroyed_contexts();  // a new context may have an old one's handle
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Context>& context = contexts_[handle];
  if (context == nullptr) context = std::make_shared<Context>(handle, process_);
  return context;
}

void Collector::drop_destroyed_contexts() {
  std::vector<std::shared_ptr<Context>> destroyed;
  {
    const std::scoped_lock lock(mutex_);
    for (CUcontext handle : process_.modules.take_destroyed_contexts()) {
      const auto entry = contexts_.extract(handle);
      if (!entry) continue;
      destroyed.emplace_back(entry.mapped())->gpu.has_ended = true;
      std::erase_if(graphs_, [&](const auto& graph) { return graph.second->is_of(entry.mapped()->kernels); });
    }
  }
  for (const std::shared_ptr<Context>& context : destroyed) context->abandon(reasons::still_running);
}

std::vector<std::shared_ptr<Context>> Collector::live_contexts() {
  drop_destroyed_contexts();
  const std::scoped_lock lock(mutex_);
  const auto contexts = contexts_ | std::views::values;
  return {contexts.begin(), contexts.end()};
}

std::shared_ptr<Graph> Collector::find_graph(CUgraphExec executable) {
  drop_destroyed_contexts();
  const std::scoped_lock lock(mutex_);
  const auto known = graphs_.find(executable);
  return known == graphs_.end() ? nullptr : known->second;
}

}  // namespace lanescope::collector
