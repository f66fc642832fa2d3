#pragma once

#include "cupti_collector/launches/launch.hpp"

namespace lanescope::collector {

// Knows which launches of one context the program is timing. An autotuner chooses among kernels by such times, and
// would choose another if it saw those of patched code.
class ProgramTiming {
 public:
  // The program records an event that can be timed. Returns whether it does so over and over.
  bool note_event();
  // It has asked for the time between two events.
  void note_time_read() { launches_left_ = 0; }
  // Call it once for each chosen batch. Null if that may be patched.
  Verdict judge(Batch& batch);

  // Such a program times each candidate only once or twice.
  [[nodiscard]] bool has_seen_timer() const { return has_seen_timer_; }

 private:
  bool has_seen_timer_ = false;
  int events_ = 0;
  int launches_left_ = 0;  // that may still belong to the latest measurement
};

}  // namespace lanescope::collector
