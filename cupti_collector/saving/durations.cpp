#include "cupti_collector/saving/durations.hpp"

#include <cmath>

namespace lanescope::collector {
namespace {

// Two events show about this much around a kernel that does nothing.
constexpr double seconds_to_start = 4e-6;
// Differences below this say nothing about the work.
constexpr double seconds_of_jitter = 5e-6;
constexpr double most_slowdown_of_a_copy = 6;
constexpr int class_that_fills_a_gpu = 18;

}  // namespace

void Durations::Moments::add(double value) {
  count += 1;
  sum += value;
  squares += value * value;
}

double Durations::Moments::deviation() const {
  return count < 2 ? 0 : std::sqrt(std::max(0.0, (squares - sum * mean()) / (count - 1)));
}

bool Durations::Moments::varies() const { return count > 1 && deviation() > mean() / 4 + seconds_of_jitter; }

double Durations::Stratum::without_probes(std::optional<double> own_share) const {
  const double fixed = std::min(copies.mean(), seconds_to_start);
  return fixed + (copies.mean() - fixed) * own_share.value_or(1);
}

bool Durations::Stratum::is_alike(std::optional<double> own_share) const {
  if (plain.count == 0 || copies.count == 0) return plain.count > 0;
  if (plain.varies() || later_copies.varies()) return false;
  // Logging all addresses of a small launch can take tens of microseconds.
  const double most = plain.mean() * (own_share ? 2.5 : most_slowdown_of_a_copy) + 10 * seconds_of_jitter;
  return copies.mean() > 0.8 * plain.mean() - seconds_of_jitter && without_probes(own_share) < most;
}

void Durations::add(int size_class, Seconds time, bool is_of_a_copy) {
  Stratum& stratum = strata_[size_class];
  if (is_of_a_copy && stratum.copies.count > 0) stratum.later_copies.add(time.count());
  (is_of_a_copy ? stratum.copies : stratum.plain).add(time.count());
}

Seconds Durations::of_copies() const {
  Seconds sum{};
  for (const auto& [size_class, stratum] : strata_) sum += Seconds(stratum.copies.sum);
  return sum;
}

Duration Durations::estimate(const LaunchesBySize& launches, std::optional<double> own_share) const {
  Duration estimate;
  if (strata_.empty()) return estimate;
  double all = 0;
  double worked_out = 0;
  double variance = 0;
  for (const auto& [size_class, count] : launches) {
    const auto& [nearest, stratum] =
        *std::ranges::min_element(strata_, {}, [&](const auto& entry) { return std::abs(entry.first - size_class); });
    const Moments& plain = stratum.plain;
    const auto of_class = static_cast<double>(count);
    const bool is_alike = stratum.is_alike(own_share);
    double seconds = of_class * (plain.count > 0 ? plain.mean() : stratum.without_probes(own_share));
    if (nearest != size_class) {
      seconds *= std::exp2(std::max(size_class, class_that_fills_a_gpu) - std::max(nearest, class_that_fills_a_gpu));
      worked_out += seconds;
    } else if (!is_alike) {
      const double counted = std::min(of_class, stratum.copies.count);
      if (plain.count > 0) seconds += counted * (stratum.without_probes(own_share) - plain.mean());
      worked_out += plain.count > 0 ? counted * stratum.without_probes(own_share) : seconds;
    }
    all += seconds;
    if (plain.count > 1) variance += std::pow(of_class * plain.deviation(), 2) / plain.count;
    estimate.launches += count;
    if (nearest == size_class) estimate.timed_launches += std::llround(plain.count);
  }
  estimate.nanoseconds = std::llround(all * 1e9);
  estimate.noise = std::llround(std::sqrt(variance) * 1e9);
  estimate.is_estimate = worked_out > all / 10;
  const auto has_copies = [](const auto& entry) { return entry.second.copies.count > 0; };
  estimate.is_upper_bound = estimate.is_estimate && !own_share && std::ranges::any_of(strata_, has_copies);
  return estimate;
}

}  // namespace lanescope::collector
