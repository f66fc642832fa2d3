#pragma once

#include "core/model/profile.hpp"
#include "cupti_collector/driver/imports.hpp"

struct CUpti_Profiler_Host_Object;
struct CUpti_RangeProfiler_Object;

namespace lanescope::collector {

// CUPTI's range profiler on one context, for one launch at a time. Each call throws with cause and remedy.
class RangeProfiler {
 public:
  // Enabling takes 0.15 s, so it lasts as long as the context.
  RangeProfiler(CUcontext context, CUdevice device);

  void start();
  Counters stop();
  // Before the context ends, or no later one can be enabled. It is of no use afterwards.
  void disable();
  // Which counters the last launch lacks, and why. Null if it has all.
  [[nodiscard]] const char* shortfall() const;

 private:
  struct Plan {
    CUpti_Profiler_Host_Object* host = nullptr;
    std::vector<const char*> stored_names;
    std::vector<const char*> metrics;
    std::vector<std::uint8_t> config;
  };

  [[nodiscard]] Plan make_plan(CUcontext context, CUdevice device, bool may_replay) const;

  bool has_kernel_ranges_ = false;
  Plan one_pass_;
  Plan replayed_;
  Plan* running_ = nullptr;
  CUpti_RangeProfiler_Object* profiler_ = nullptr;
  std::vector<std::uint8_t> data_;
};

}  // namespace lanescope::collector
