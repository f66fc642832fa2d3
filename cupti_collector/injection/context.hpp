#pragma once

#include "cupti_collector/injection/process.hpp"
#include "cupti_collector/injection/range_profiler.hpp"
#include "cupti_collector/injection/stopwatch.hpp"
#include "cupti_collector/injection/streams.hpp"

namespace lanescope::collector {

// One CUDA context of the program: the real GPU behind a Measurer. All of it is used under the process's mutex.
class Context final : public Gpu {
 public:
  Context(CUcontext handle, Process& process);  // `handle` is current

  // Takes a CUfunction or a CUkernel, as the launch calls do, and loads its code. Null for a bad handle.
  KernelPointer kernel(CUfunction handle);
  [[nodiscard]] bool is_capturing(CUstream stream) const;

  void release_counters();

  bool wait_for(std::optional<StreamId> stream, Seconds patience) override;
  std::vector<Timing> take_timings() override { return stopwatch.take_finished(); }
  [[nodiscard]] bool has_several_streams() const override { return streams.several; }
  [[nodiscard]] bool loses_graphs_that_run_unpatched() const override;
  [[nodiscard]] std::size_t bytes_ever_loaded() const override { return process_.modules.bytes_ever_loaded(handle_); }
  [[nodiscard]] Seconds now() const override { return std::chrono::steady_clock::now().time_since_epoch(); }
  bool enable(Patching patching) override;
  void disable() override;
  std::optional<Flushed> flush() override;
  bool start_counters() override;
  Counters stop_counters() override;
  void save_checkpoint() override { process_.save(); }

  // Keeps other threads from adding work while one waits for the GPU to become idle. Taken before the process's mutex.
  std::mutex gate;
  Streams streams;
  Stopwatch stopwatch;
  int calls_in_progress = 0;  // work that we have seen, but the driver may not have
  int captures = 0;
  Measurer measurer;

 private:
  struct KnownKernel {
    KernelPointer kernel;
    std::uint64_t unloads = 0;  // of modules with a kernel of its name, when it was first seen
  };

  void forget_unloaded_kernels();

  CUcontext handle_;
  Process& process_;
  CUdevice device_ = 0;
  std::string uuid_;
  std::map<CUfunction, KnownKernel> kernels_;
  std::optional<RangeProfiler> range_profiler_;
  std::uint64_t unloads_seen_ = 0;
};

}  // namespace lanescope::collector
