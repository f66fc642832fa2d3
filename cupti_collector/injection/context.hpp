#pragma once

#include "cupti_collector/injection/process.hpp"
#include "cupti_collector/injection/streams.hpp"
#include "cupti_collector/measuring/measurer.hpp"

namespace lanescope::collector {

// One CUDA context of the program: the real GPU behind a Measurer. All of it is used under the process's mutex.
class Context final : public Gpu {
 public:
  Context(CUcontext handle, Process& process);  // `handle` is current

  // Takes a CUfunction or a CUkernel, as the launch calls do, and loads its code. Null for a bad handle.
  KernelPointer kernel(CUfunction handle);
  [[nodiscard]] bool is_capturing(CUstream stream) const;

  bool wait_until_idle(Seconds patience) override;
  [[nodiscard]] bool is_only_busy_stream(std::uint64_t stream) const override { return streams.is_only_busy(stream); }
  [[nodiscard]] std::size_t bytes_ever_loaded() const override { return process_.modules.bytes_ever_loaded(handle_); }
  [[nodiscard]] Seconds now() const override { return std::chrono::steady_clock::now().time_since_epoch(); }
  bool enable(Patching patching) override;
  void disable() override;
  std::optional<Flushed> flush() override;
  void save_checkpoint() override { process_.save(); }

  // Keeps other threads from adding work while one waits for the GPU to become idle. Taken before the process's mutex.
  std::mutex gate;
  Streams streams;
  int calls_in_progress = 0;  // work that we have seen, but the driver may not have
  int captures = 0;
  Measurer measurer;

 private:
  CUcontext handle_;
  Process& process_;
  CUdevice device_ = 0;
  std::string uuid_;
  std::map<CUfunction, KernelPointer> kernels_;
  std::uint64_t unloads_seen_ = 0;
};

}  // namespace lanescope::collector
