#pragma once

#include "core/model/kernel_sums.hpp"
#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

enum class Patching : std::uint8_t {
  off,
  eager,  // all loaded modules at once; no launch waits afterwards
  lazy,   // each kernel at its first launch, which waits for all running kernels
};

// What one flush returns, by CUPTI's checksum of the cubin. That reads only a few of its bytes, so two may share one.
using Flushed = std::map<std::uint32_t, CountsByFunction>;

// CUPTI's SASS metrics in one context. docs/collector.md lists how they behave.
class SassMetricsApi {
 public:
  virtual ~SassMetricsApi() = default;

  // These wait for running kernels and break a stream capture, so they need an idle context.
  virtual bool enable(Patching patching, const Idle& idle) = 0;
  virtual void disable(const Idle& idle) = 0;
  virtual std::optional<Flushed> flush(const Idle& idle) = 0;  // fails for good once a kernel has faulted

  [[nodiscard]] virtual bool loses_graphs_that_run_unpatched() const = 0;
  [[nodiscard]] virtual std::size_t bytes_ever_loaded() const = 0;
};

}  // namespace lanescope::collector
