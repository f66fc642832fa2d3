#pragma once

#include "core/sass/flow_graph.hpp"

namespace lanescope::threads {

// Where threads went idle. The order is that of the flow, so a later origin is the more deeply nested one.
struct Origin {
  enum class Kind : std::uint8_t {
    callers,             // before this function was entered; for the kernel, the launch
    earlier_iterations,  // somewhere in the loop with this header
    unknown,             // just before this block
    divergence,          // at this block's last instruction
    callee,              // somewhere in the function that this block calls
  };

  std::uint32_t rank = 0;  // the block's
  Kind kind = Kind::divergence;

  auto operator<=>(const Origin&) const = default;
};

// The idle threads of a warp execution, by origin. An origin with an amount of 0 may still have a part in them.
class IdleThreads {
 public:
  struct Part {
    Origin origin;
    double amount = 0;
  };

  void add(Origin origin, double amount) {
    const auto place = std::ranges::lower_bound(parts, origin, {}, &Part::origin);
    if (place != parts.end() && place->origin == origin) {
      place->amount += amount;
    } else {
      parts.insert(place, {origin, amount});
    }
  }

  void add(const IdleThreads& other, double weight) {
    for (const Part& part : other.parts) add(part.origin, part.amount * weight);
    is_incomplete = is_incomplete || other.is_incomplete;
  }

  [[nodiscard]] double amount_of(Origin origin) const {
    const auto place = std::ranges::lower_bound(parts, origin, {}, &Part::origin);
    return place != parts.end() && place->origin == origin ? place->amount : 0;
  }

  [[nodiscard]] double total() const {
    double sum = 0;
    for (const Part& part : parts) sum += part.amount;
    return sum;
  }

  // Parts that are all 0 get equal shares.
  void scale_to(double wanted) {
    const double now = total();
    for (Part& part : parts)
      part.amount = wanted * (now > 0 ? part.amount / now : 1.0 / static_cast<double>(parts.size()));
  }

  std::vector<Part> parts;
  bool is_incomplete = false;  // an origin was dropped by a guess
};

}  // namespace lanescope::threads
