#include "core/analysis/kernel_time.hpp"

#include <format>

#include "core/analysis/counts.hpp"
#include "core/analysis/hardware_counters.hpp"

namespace lanescope {
namespace {

// docs/time.md has the measurements behind these.
constexpr double doubt_of_a_timing = 0.01;
constexpr double doubt_of_an_estimate = 0.2;
constexpr double doubt_of_counters = 0.025;
constexpr double seconds_of_jitter = 0.5e-6;
constexpr double standard_errors = 2;

}  // namespace

std::optional<KernelTime> KernelTime::of(const Kernel& kernel) {
  const Duration& duration = kernel.duration;
  const std::optional<double> by_counters = per_launch(kernel, counter::nanoseconds);
  KernelTime time;
  if (by_counters && (duration.launches == 0 || duration.is_estimate)) {
    time.each = *by_counters * 1e-9;
    time.doubt = doubt_of_counters * time.each;
  } else if (duration.launches > 0) {
    time = {.each = Counts::ratio(duration.nanoseconds, duration.launches) * 1e-9,
            .is_estimate = duration.is_estimate,
            .is_upper_bound = duration.is_upper_bound};
    time.doubt = (time.is_estimate ? doubt_of_an_estimate : doubt_of_a_timing) * time.each + seconds_of_jitter +
                 standard_errors * Counts::ratio(duration.noise, duration.launches) * 1e-9;
  }
  time.total = time.each * static_cast<double>(kernel.wanted_launches());
  return time.each > 0 ? std::optional(time) : std::nullopt;
}

std::string KernelTime::describe(double seconds) const {
  return (is_upper_bound ? "at most " : is_estimate ? "about " : "") + describe_time(seconds);
}

std::string describe_time(double seconds) {
  if (seconds >= 100) return std::format("{:.0f} s", seconds);
  if (seconds >= 0.9995) return std::format("{:.3g} s", seconds);
  if (seconds < 0.1e-6) return "<0.1 µs";
  return seconds >= 0.9995e-3 ? std::format("{:.3g} ms", seconds * 1e3) : std::format("{:.3g} µs", seconds * 1e6);
}

}  // namespace lanescope
