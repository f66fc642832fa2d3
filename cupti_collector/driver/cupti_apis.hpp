// CUPTI as the sources see it, in one context. What goes wrong becomes a problem in the tally.
#pragma once

#include "cupti_collector/driver/modules.hpp"
#include "cupti_collector/driver/range_profiler.hpp"
#include "cupti_collector/driver/sass_metrics.hpp"
#include "cupti_collector/sources/hardware_counters/counter_source.hpp"

namespace lanescope::collector {

class CuptiSassMetrics final : public SassMetricsApi {
 public:
  using ByDevice = std::map<CUdevice, SassMetrics>;  // of the process; only a holder of an Idle uses it

  CuptiSassMetrics(CUcontext context, CUdevice device, ByDevice& configured, const Modules& modules, Tally& tally)
      : context_(context), device_(device), configured_(configured), modules_(modules), tally_(tally) {}

  bool enable(Patching patching, const Idle& idle) override;
  void disable(const Idle& /*idle*/) override { SassMetrics::disable(context_); }
  std::optional<Flushed> flush(const Idle& idle) override;
  [[nodiscard]] bool loses_graphs_that_run_unpatched() const override { return api.cupti_version < cupti_13_1; }
  [[nodiscard]] std::size_t bytes_ever_loaded() const override { return modules_.bytes_ever_loaded(context_); }

 private:
  CUcontext context_;
  CUdevice device_;
  ByDevice& configured_;
  const Modules& modules_;
  Tally& tally_;
};

class CuptiCounters final : public CountersApi {
 public:
  CuptiCounters(CUcontext context, CUdevice device, Tally& tally) : context_(context), device_(device), tally_(tally) {}

  bool start(const Idle& idle) override;
  Counters stop() override;
  // Before the context ends, or no later one can take counters.
  void release(Gpu& gpu);

 private:
  CUcontext context_;
  CUdevice device_;
  Tally& tally_;
  std::optional<RangeProfiler> profiler_;
};

}  // namespace lanescope::collector
