#pragma once

#include "cupti_collector/driver/cuda_copies.hpp"
#include "cupti_collector/driver/cuda_gpu.hpp"
#include "cupti_collector/driver/loaded_kernels.hpp"
#include "cupti_collector/driver/pc_sampling.hpp"
#include "cupti_collector/hooks/arguments.hpp"
#include "cupti_collector/hooks/graphs.hpp"
#include "cupti_collector/hooks/process.hpp"
#include "cupti_collector/measuring/measurer.hpp"

namespace lanescope::collector {

class Context;

// What the program is handing to a stream.
struct Work {
  std::shared_ptr<Context> context;
  CUstream stream;
  StreamId stream_id;
  BatchPointer kernels;  // null if it starts none
  Plan plan;
  Stopwatch::Start started;
  spool::SlowLaunch if_slow;
  std::unique_lock<std::mutex> turn;  // kept if the launch runs alone
  SubstituteArguments arguments;
  std::shared_ptr<Graph> graph;

  // Has the plan's substitute launched.
  void substitute_at(const CallSite& site);
  // This comes last before the driver's call.
  void start_timing();
};

// One CUDA context of the program. Threads take turns at its Measurer, and a turn may include a wait for the GPU, so
// that no other thread adds work meanwhile. A thread whose driver call returns must not wait for a turn, as the one
// that has it may be waiting for just that call. It leaves a note instead, which is read in the current or next turn.
class Context {
 public:
  Context(CUcontext handle, Process& process);  // `handle` is current

  // Each `begin` is followed by `end`, once the driver has answered.
  void begin(Work& work);
  void end(Work& work, bool accepted);

  [[nodiscard]] bool makes_copies() const;
  void in_turn(const std::function<void(Measurer&)>& step);
  // Does nothing if it is another thread's turn.
  void save_if_idle();
  void begin_capture();
  void end_capture();
  void release_counters();
  void at_exit();
  // After this nothing is asked of the context.
  void abandon(const Reason& reason);

 private:
  struct ReturnedCall {
    BatchPointer kernels;
    Plan plan;
    bool accepted;
    std::uint32_t module;
  };

  void add_sources();
  [[nodiscard]] std::unique_lock<std::mutex> take_turn();
  // Returns whether no call is left in progress.
  bool finish_returned_calls();
  void finish(const ReturnedCall& call);

  Process& process_;
  CUdevice device_;
  Device description_;

 public:
  CudaGpu gpu;
  LoadedKernels kernels;

 private:
  std::mutex turn_;  // guards these
  CuptiSassMetrics sass_metrics_;
  CuptiCounters counters_;
  CuptiPcSampling pc_sampling_;
  CudaCopies copies_;
  Waiter waiter_;
  Measurer measurer_;
  int calls_in_progress_ = 0;
  bool has_begun_ = false;

  std::mutex returned_mutex_;
  std::vector<ReturnedCall> returned_;
};

}  // namespace lanescope::collector
