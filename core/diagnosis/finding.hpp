#pragma once

#include <span>
#include <vector>

#include "core/analysis/forecast.hpp"
#include "core/diagnosis/cause.hpp"

namespace lanescope {

class Topic;

enum class Importance : std::uint8_t { negligible, minor, moderate, major };

// A cause that is worth the user's attention. Those in a library's headers are summed on the user's line that calls
// them.
struct Finding {
  const Topic* topic = nullptr;
  std::size_t kernel = 0;
  Cause cause;
  bool is_sampled = false;
  bool is_among_some = false;  // another kernel's cost is not known
  double share_of_kernel = 0;
  // These count the launches that were not sampled, and are within the topic and the kernels that were surveyed.
  double share_of_lost = 0;
  double share_of_all = 0;
  Importance importance = Importance::negligible;
  bool is_rated_down = false;  // its share of all would make it more important
  std::optional<double> kernel_seconds;
  std::optional<Gain> gain;
  // The causes that `cause` is the sum of, the largest first, on which it stands. Either one change mends them all, or
  // they are too small one by one, and summed for their function.
  std::vector<Cause> places;
  bool is_of_small_causes = false;
  // If several kernels have it on this line, the finding of each, the largest first. This one is then that one, but for
  // its shares of all kernels and its importance.
  std::vector<Finding> in_each_kernel;

  [[nodiscard]] std::span<const Finding> parts() const {
    return in_each_kernel.empty() ? std::span(this, 1) : in_each_kernel;
  }
  [[nodiscard]] bool is_estimate() const { return is_sampled || cause.is_estimate(); }
  // In the whole program. None without a forecast.
  [[nodiscard]] std::optional<double> seconds_saved() const {
    double seconds = 0;
    for (const Finding& part : parts())
      seconds += part.gain ? part.kernel_seconds.value_or(0) * (1 - 1 / part.gain->expected) : 0;
    return gain ? std::optional(seconds) : std::nullopt;
  }
  // The part of its kernels' time that it is about.
  [[nodiscard]] double seconds_concerned() const {
    double seconds = 0;
    for (const Finding& part : parts()) seconds += part.kernel_seconds.value_or(0) * part.share_of_kernel;
    return seconds;
  }
};

}  // namespace lanescope
