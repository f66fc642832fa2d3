#pragma once

#include <functional>

#include "cupti_collector/hooks/context.hpp"
#include "cupti_collector/hooks/graphs.hpp"
#include "cupti_collector/hooks/handles.hpp"

namespace lanescope::collector {

struct KernelCall {
  CUfunction function;
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes;
  bool is_cooperative = false;
  CallSite site;
};

enum class CodeChange : std::uint8_t { load, unload, end_of_context };

// Takes the program's driver calls from any thread, and hands them to their context.
class Collector {
 public:
  Collector(const std::filesystem::path& spool, Policy& policy, const spool::Selection& selection)
      : process_(spool, policy, selection) {
    process_.save();
  }

  Modules& modules() { return process_.modules; }
  Chooser& chooser() { return process_.policy.chooser; }
  void report_problem(const std::string& problem);
  // It calls neither the driver nor CUPTI, and is saved with the next counts.
  void note_failure(const std::exception& error);

  // Each `begin` is followed by `end`, once the driver has answered. Null is work that does not run now.
  std::unique_ptr<Work> begin_kernel(CUcontext handle, CUstream stream, const KernelCall& call);
  // It may put another executable into `graph`.
  std::unique_ptr<Work> begin_graph(CUcontext handle, CUstream stream, CUgraphExec& graph);
  std::unique_ptr<Work> begin_hold(CUcontext handle, CUstream stream);
  void end(Work& work, bool accepted);
  // One part of a launch on several devices, which the driver has taken.
  void list_multi_device(CUstream stream, const KernelCall& call);

  void before_timed_event(CUcontext handle, CUstream stream);
  void after_time_read(CUcontext handle);

  std::unique_ptr<Graph> before_instantiate(CUcontext handle, CUgraph graph, bool is_for_the_device);
  void after_instantiate(CUgraphExec executable, std::unique_ptr<Graph> graph);  // null if that has failed
  // Null if it is not known.
  std::shared_ptr<Graph> find_graph(CUgraphExec executable);
  void forget_graph(CUgraphExec executable);

  void add_stream(CUcontext handle);
  void before_stream_destroyed(CUstream stream);
  void begin_capture(CUcontext handle);
  void end_capture(CUcontext handle);
  void synchronized(CUcontext handle);
  void begin_code_change(CodeChange change);
  void end_code_change();

  // From a thread of ours, a few times a second: the program may not call the driver again before it is killed.
  void save_progress();
  void at_exit();
  // The program has shut CUPTI down, so it must not be called again.
  void detach();

  ByHandle<CUevent, bool> can_be_timed;
  ByHandle<CUfunction, Dim3> legacy_blocks;  // for cuLaunchGrid, which takes none
  ConditionalBodies conditional_bodies;
  // The program may then hold pointers into a node, which changing that node would free.
  std::atomic<bool> has_read_a_node = false;

 private:
  std::shared_ptr<Context> context_for(CUcontext handle);
  void drop_destroyed_contexts();
  std::vector<std::shared_ptr<Context>> live_contexts();
  template <typename FindKernels>
  std::unique_ptr<Work> begin(CUcontext handle, CUstream stream, FindKernels find_kernels);

  Process process_;
  std::mutex mutex_;  // guards the two maps, and is never held during a wait
  std::map<CUcontext, std::shared_ptr<Context>> contexts_;
  std::map<CUgraphExec, std::shared_ptr<Graph>> graphs_;  // each is dropped with its context
};

}  // namespace lanescope::collector
