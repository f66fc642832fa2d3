#pragma once

#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Counts the driver calls in progress that may load or unload code, or end a context. CUPTI can crash if it is called
// beside one.
class CodeChanges {
 public:
  void begin() {
    const std::scoped_lock lock(mutex_);
    ++in_progress_;
  }
  void end() {
    const std::scoped_lock lock(mutex_);
    --in_progress_;
  }

  // A lock that keeps any from beginning. It owns nothing if one is in progress.
  std::unique_lock<std::mutex> exclude() {
    std::unique_lock lock(mutex_);
    return in_progress_ == 0 ? std::move(lock) : std::unique_lock<std::mutex>();
  }

 private:
  std::mutex mutex_;
  int in_progress_ = 0;
};

}  // namespace lanescope::collector
