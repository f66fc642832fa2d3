#pragma once

#include <set>

#include "core/model/reasons.hpp"
#include "cupti_collector/sources/sass_metrics/sass_metrics_api.hpp"

namespace lanescope::collector {

// Knows which kernels of one context CUPTI has patched, and chooses between its two ways of doing so.
class Patcher {
 public:
  explicit Patcher(SassMetricsApi& cupti) : api_(cupti) {}

  [[nodiscard]] Patching state() const { return state_; }
  [[nodiscard]] bool covers(const Batch& batch) const;
  [[nodiscard]] bool would_crash(const Batch& batch) const;
  [[nodiscard]] bool was_refused() const { return refused_; }

  // Lazy patching would make the next launch wait for a batch that `may_wait`.
  Verdict start(const Batch& batch, bool may_wait, const Idle& idle);
  void stop(const Idle& idle);
  void note_submitted(const Batch& batch);

 private:
  SassMetricsApi& api_;
  Patching state_ = Patching::off;
  std::set<KernelPointer> lazily_patched_;
  std::size_t eager_bytes_now_ = 0;
  std::size_t eager_bytes_in_all_ = 0;
  bool eager_fails_ = false;
  bool refused_ = false;
};

}  // namespace lanescope::collector
