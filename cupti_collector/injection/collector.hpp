#pragma once

#include "cupti_collector/injection/graphs.hpp"

namespace lanescope::collector {

struct KernelCall {
  CUfunction function;
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes;
};

// What the program is handing to a stream.
struct Work {
  std::shared_ptr<Context> context;
  CUstream stream;
  std::shared_ptr<const GraphLaunches> kernels;  // null if it starts none
  Submission submission;
  Measurer::Verdict verdict;
};

// Takes the program's driver calls from any thread, and hands them to their context's Measurer one at a time.
class Collector {
 public:
  explicit Collector(const std::filesystem::path& spool) : process_(spool) {}

  Modules& modules() { return process_.modules; }
  void report_problem(const std::string& problem);
  void save();

  // Each `begin` is followed by `end`, once the driver has answered. Null is work that does not run now.
  std::unique_ptr<Work> begin_kernel(CUcontext handle, CUstream stream, const KernelCall& call);
  std::unique_ptr<Work> begin_graph(CUcontext handle, CUstream stream, CUgraphExec graph);
  std::unique_ptr<Work> begin_other_work(CUcontext handle, CUstream stream);
  void end(const Work& work, bool accepted);

  void before_instantiate(CUcontext handle, CUgraph graph);
  void describe_graph(CUcontext handle, CUgraphExec executable, CUgraph graph);
  void forget_graph(CUgraphExec executable);
  void begin_capture(CUcontext handle);
  void end_capture(CUcontext handle);
  void synchronized(CUcontext handle);
  void before_teardown() { for_each_context(&Measurer::before_teardown); }
  void at_exit();

 private:
  std::shared_ptr<Context> context_for(CUcontext handle);
  void drop_destroyed_contexts();
  void for_each_context(void (Measurer::*step)());
  template <typename FindKernels>
  std::unique_ptr<Work> begin(CUcontext handle, CUstream stream, FindKernels find_kernels);

  Process process_;
  std::map<CUcontext, std::shared_ptr<Context>> contexts_;
  std::map<CUgraphExec, std::shared_ptr<const GraphLaunches>> graphs_;
};

}  // namespace lanescope::collector
