#pragma once

#include <string>

namespace lanescope::collector {

// Only one context on a machine can use a GPU's counters, which PC sampling also needs. If CUPTI finds them taken when
// it starts to sample, it shuts itself down, and may corrupt the heap or hang. So our processes take this lock first.
class CounterLock {
 public:
  explicit CounterLock(const std::string& uuid);
  CounterLock(const CounterLock&) = delete;
  CounterLock& operator=(const CounterLock&) = delete;
  ~CounterLock();

  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  int socket_;
  bool is_held_ = false;
};

}  // namespace lanescope::collector
