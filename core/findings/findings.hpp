#pragma once

#include "core/causes/causes.hpp"

namespace lanescope {

class Survey;

// A cause that is worth the user's attention. Those in a library's headers are summed on the user's line that calls
// them.
struct Finding {
  enum class Importance : std::uint8_t { negligible, minor, moderate, major };

  std::size_t kernel = 0;
  Cause cause;
  Counts kernel_total;
  bool is_sampled = false;
  // Both count the launches that were not sampled, and are among the kernels that were ranked.
  double share_of_lost = 0;
  double share_of_slots = 0;

  [[nodiscard]] double share_of_kernel() const { return kernel_total.share_of_slots(cause.slots); }
  // In the measured launches, if the threads that work were packed into full warps.
  [[nodiscard]] std::uint64_t most_warp_instructions_saved() const { return cause.slots / warp_size; }
  [[nodiscard]] bool is_estimate() const { return is_sampled || cause.is_estimate(); }
  [[nodiscard]] Importance importance() const;
};

// One ranking for all of its kernels.
std::vector<Finding> findings_in(const Survey& survey);

}  // namespace lanescope
