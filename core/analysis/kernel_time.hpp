#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

// How long a kernel takes without a patch, in seconds.
struct KernelTime {
  double each = 0;   // an average launch
  double total = 0;  // all launches that the user has chosen
  double doubt = 0;  // by how much `each` could differ if the same program were recorded again
  bool is_estimate = false;
  bool is_upper_bound = false;

  // The best that the profile has; none if it has nothing.
  static std::optional<KernelTime> of(const Kernel& kernel);

  // "84.5 µs", "about 84.5 µs" or "at most 84.5 µs"
  [[nodiscard]] std::string describe(double seconds) const;
};

inline std::optional<double> seconds_in(const Kernel& kernel) {
  return KernelTime::of(kernel).transform([](const KernelTime& time) { return time.total; });
}

// "84.5 µs"
std::string describe_time(double seconds);

}  // namespace lanescope
