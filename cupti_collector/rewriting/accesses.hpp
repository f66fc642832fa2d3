#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/machine_code/architecture.hpp"

namespace lanescope::collector {

// How one instruction reaches memory. Each thread's address is its register * scale + uniform + offset.
struct Access {
  // A generic access finds one of the first three for each thread. The log holds these numbers.
  enum class Space : std::uint8_t { global, shared, local, generic };
  enum class Kind : std::uint8_t {
    load,
    store,
    atomic,
    compare_and_swap,
    matrix,       // the first 8, 16 or 32 threads each name a row
    cached_copy,  // either side of a cp.async
    direct_copy   // likewise, past the L1 cache
  };

  Space space = Space::global;
  Kind kind = Kind::load;
  unsigned bytes = 4;  // for each thread
  unsigned threads = 32;
  unsigned address = zero_register;
  bool is_wide = false;  // the next register holds the upper half
  unsigned scale = 1;
  std::optional<unsigned> uniform;
  std::int32_t offset = 0;

  [[nodiscard]] bool is_source_of_copy() const { return space == Space::global && kind >= Kind::cached_copy; }
};

// None for most instructions. A cp.async has two: where it reads, then where it writes.
std::vector<Access> accesses_of(Word word, const Architecture& architecture);

}  // namespace lanescope::collector
