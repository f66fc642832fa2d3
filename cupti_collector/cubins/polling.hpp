// Finds the loops in which a kernel may wait for other work, in its machine code. It is only a hint: a lock-free hash
// table looks the same. nvdisasm would take seconds, and the answer is needed before the launch.
#pragma once

#include <string_view>

namespace lanescope::collector {

struct Polling {
  bool anywhere = false;     // it has a volatile load, an atomic that returns a value, or a fence
  bool in_loop = false;      // in a loop, or anywhere if a loop calls a function
  bool spins = false;        // likewise, but not counting fences, nor atomics that add to a counter or the like
  bool system_wide = false;  // as a volatile load is, rather than only within its GPU
  bool calls = false;
};

// What follows from that for a kernel, with the functions that it may call.
struct Waiting {
  bool polls = false;    // in a loop, so it may wait for other work
  bool spins = false;    // as a wait does, so one launch that ends by itself says nothing about the next
  bool on_host = false;  // that memory may be the host's

  void add(const Waiting& other) { *this = {polls || other.polls, spins || other.spins, on_host || other.on_host}; }
};

// `architecture` is 90 for sm_90.
Polling find_polling(std::string_view code, unsigned architecture);

}  // namespace lanescope::collector
