#include "core/analysis/hardware_counters.hpp"

#include "core/analysis/counts.hpp"

namespace lanescope {

std::optional<double> ratio_of(const Counters& counters, std::string_view part, std::string_view whole) {
  const auto above = counters.find(part);
  const auto below = counters.find(whole);
  if (above == counters.end() || below == counters.end() || below->second == 0) return std::nullopt;
  return Counts::ratio(above->second, below->second);
}

std::optional<double> per_launch(const Kernel& kernel, std::string_view counter) {
  double sum = 0;
  double launches = 0;
  for (const ShapeCounts& counts : kernel.shapes) {
    const std::optional<double> each = ratio_of(counts.shape.counters, counter, counter::launches);
    if (!each) continue;
    sum += *each * static_cast<double>(counts.shape.launches);
    launches += static_cast<double>(counts.shape.launches);
  }
  return launches > 0 ? std::optional(sum / launches) : std::nullopt;
}

}  // namespace lanescope
