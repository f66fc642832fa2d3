#pragma once

#include <functional>

#include "core/analysis/counts.hpp"

namespace lanescope {

// Something that two profiles are compared in.
struct Measure {
  enum class Unit : std::uint8_t { count, share, seconds };

  std::string_view name;  // in JSON
  std::string_view title;
  Unit unit = Unit::count;  // counts and seconds are for an average launch
  std::optional<double> (*of)(const Counts& counts, const Kernel& kernel) = nullptr;  // none: not measured
  std::optional<Metric> sampled_as;  // if it may be estimated from a sample of the accesses
};

template <auto Amount, Metric Needed>
std::optional<double> each_launch(const Counts& counts, const Kernel& kernel) {
  if (!counts[Needed]) return std::nullopt;
  return Counts::ratio(std::invoke(Amount, counts), kernel.measured_launches());
}

}  // namespace lanescope
