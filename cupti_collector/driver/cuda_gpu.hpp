#pragma once

#include <atomic>
#include <functional>

#include "cupti_collector/driver/code_changes.hpp"
#include "cupti_collector/driver/stopwatch.hpp"
#include "cupti_collector/driver/streams.hpp"

namespace lanescope::collector {

// The real GPU behind a Measurer.
class CudaGpu final : public Gpu {
 public:
  // `calls_have_returned` says whether the driver has answered all calls that hand work to this context.
  CudaGpu(CUcontext handle, CodeChanges& code_changes, std::function<bool()> calls_have_returned)
      : handle_(handle), code_changes_(code_changes), calls_have_returned_(std::move(calls_have_returned)) {}

  bool wait_for_stream(StreamId stream, Seconds patience) override;
  Idle wait_until_idle(Seconds patience) override;
  std::vector<Timing> take_timings() override { return stopwatch.take_finished(); }
  [[nodiscard]] bool has_several_streams() const override { return streams.several; }
  [[nodiscard]] Seconds now() const override { return std::chrono::steady_clock::now().time_since_epoch(); }

  // Any thread may use what follows.
  [[nodiscard]] bool is_capturing(CUstream stream) const;
  void before_stream_destroyed(CUstream stream) { streams.before_destroy(stream, handle_); }
  spool::SlowLaunch slow_launch();

  Streams streams;
  Stopwatch stopwatch;
  std::atomic<int> captures = 0;
  std::atomic<bool> has_ended = false;  // so nothing may be asked of it

 private:
  void poll(Seconds patience, const std::function<bool()>& is_done) const;

  CUcontext handle_;
  CodeChanges& code_changes_;
  std::function<bool()> calls_have_returned_;
};

}  // namespace lanescope::collector
