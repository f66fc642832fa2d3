#pragma once

#include "cupti_collector/driver/imports.hpp"
#include "cupti_collector/sources/sass_metrics/sass_metrics_api.hpp"

namespace lanescope::collector {

// CUPTI's SASS Metrics API on one device. CUPTI can be configured only once in a process, so this is never undone.
class SassMetrics {
 public:
  explicit SassMetrics(CUdevice device);  // throws with cause and remedy, as does `enable`

  [[nodiscard]] PerMetric<bool> collected() const;
  static void enable(CUcontext context, Patching patching);
  static void disable(CUcontext context);
  std::optional<Flushed> flush(CUcontext context);

 private:
  std::map<std::uint64_t, Metric> metrics_by_id_;
  // Kept between flushes: a framework's step has 200,000 records.
  std::vector<CUpti_SassMetrics_Data> records_;
  std::vector<CUpti_SassMetrics_InstanceValue> values_;
};

}  // namespace lanescope::collector
