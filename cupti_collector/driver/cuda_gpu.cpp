#include "cupti_collector/driver/cuda_gpu.hpp"

#include <thread>

namespace lanescope::collector {

bool CudaGpu::wait_for_stream(StreamId stream, Seconds patience) {
  bool finished = false;
  poll(patience, [&] { return finished = streams.has_finished(stream); });
  return finished;
}

Idle CudaGpu::wait_until_idle(Seconds patience) {
  Idle idle;
  poll(patience, [&] {
    if (!calls_have_returned_()) return false;
    std::unique_lock no_code_change = code_changes_.exclude();
    if (!no_code_change || has_ended) return false;
    const MadeCurrent current(handle_);
    if (streams.has_finished(std::nullopt)) idle = std::move(no_code_change);
    return idle.owns_lock();
  });
  return idle;
}

bool CudaGpu::is_capturing(CUstream stream) const {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return captures > 0 &&
         (api.cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE);
}

spool::SlowLaunch CudaGpu::slow_launch() {
  const std::unique_lock no_code_change = code_changes_.exclude();
  return no_code_change && !has_ended ? stopwatch.slow_launch(now()) : spool::SlowLaunch();
}

void CudaGpu::poll(Seconds patience, const std::function<bool()>& is_done) const {
  constexpr Seconds longest_nap{0.001};
  const Seconds start = now();
  while (captures == 0 && !has_ended && !is_done()) {
    const Seconds waited = now() - start;
    if (waited >= patience) return;
    // Most kernels end sooner than the shortest sleep.
    if (waited < longest_nap) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min(waited / 16, longest_nap));
    }
  }
}

}  // namespace lanescope::collector
