#pragma once

#include "cupti_collector/measuring/window.hpp"

namespace lanescope::collector {

enum class Patching : std::uint8_t {
  off,
  eager,  // all loaded modules at once; no launch waits afterwards
  lazy,   // each kernel at its first launch, which waits for all running kernels
};

using StreamId = std::uint64_t;

struct Timing {
  BatchPointer batch;
  Seconds duration{};
};

// One CUDA context, as far as the decisions need it. docs/collector.md lists how CUPTI behaves behind it.
class Gpu {
 public:
  virtual ~Gpu() = default;

  // True once the work on this stream has finished, or without one, all work. Never true during a stream capture.
  virtual bool wait_for(std::optional<StreamId> stream, Seconds patience) = 0;
  // The measured batches that have finished since the last call.
  virtual std::vector<Timing> take_timings() = 0;
  [[nodiscard]] virtual bool has_several_streams() const = 0;
  [[nodiscard]] virtual bool loses_graphs_that_run_unpatched() const = 0;
  [[nodiscard]] virtual std::size_t bytes_ever_loaded() const = 0;
  [[nodiscard]] virtual Seconds now() const = 0;

  // These three wait for running kernels and break a stream capture: call them only when idle.
  virtual bool enable(Patching patching) = 0;
  virtual void disable() = 0;
  virtual std::optional<Flushed> flush() = 0;  // fails for good once a kernel has faulted

  // Around one launch, when idle. CUPTI runs the kernel several times inside the launch call.
  virtual bool start_counters() = 0;
  virtual Counters stop_counters() = 0;  // empty if that failed

  virtual void save_checkpoint() = 0;
};

}  // namespace lanescope::collector
