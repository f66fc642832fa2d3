// Finds the loops in which a kernel may wait for other work, in its machine code. It is only a hint: a lock-free hash
// table looks the same. nvdisasm would take seconds, and the answer is needed before the launch.
#pragma once

#include <string_view>

namespace lanescope::collector {

struct Polling {
  bool anywhere = false;     // it has a volatile load, an atomic that returns a value, or a fence
  bool in_loop = false;      // in a loop, or anywhere if a loop calls a function
  bool system_wide = false;  // as a volatile load is, rather than only within its GPU
};

// `architecture` is 90 for sm_90.
Polling find_polling(std::string_view code, unsigned architecture);

}  // namespace lanescope::collector
