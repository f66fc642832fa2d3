// Finds the loops in which a kernel may wait for other work, in its machine code. It is only a hint: a lock-free hash
// table looks the same. nvdisasm would take seconds, and the answer is needed before the launch.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace lanescope {

// How much an instruction looks like a part of a wait.
enum class Poll : std::uint8_t {
  none,
  // A fence, an atomic that returns a value and changes it (as for a queue's counter), __ldcg of an array, or a cached
  // load of one address over and over.
  weak,
  spin,  // it can be repeated until another thread has written, without changing what it reads
};

struct Polling {
  Poll anywhere = Poll::none;
  Poll in_loop = Poll::none;
  bool system_wide = false;  // as a volatile load is, rather than only within its GPU

  bool operator==(const Polling&) const = default;
};

struct Call {
  std::int64_t offset = 0;
  bool in_loop = false;
  std::optional<std::size_t> callee;  // its section, if a relocation names it
};

struct ScannedFunction {
  bool is_kernel = false;
  Polling polling;
  std::vector<Call> calls;  // by offset
};

// What follows from that for a kernel, with the functions that it may call.
struct Waiting {
  bool polls = false;    // in a loop, so it may wait for other work
  bool spins = false;    // as a wait does, so one launch that ends by itself says nothing about the next
  bool on_host = false;  // that memory may be the host's

  void add(const Waiting& other) { *this = {polls || other.polls, spins || other.spins, on_host || other.on_host}; }
};

// `number` is 90 for sm_90.
ScannedFunction scan_function(std::string_view code, bool is_kernel, unsigned number);

}  // namespace lanescope
