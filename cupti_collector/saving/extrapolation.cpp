#include "cupti_collector/saving/extrapolation.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

namespace lanescope::collector {
namespace {

constexpr std::array estimated_metrics{Metric::warp_instructions, Metric::thread_instructions, Metric::predicated_on};

double sum_of(const Column& column) { return static_cast<double>(std::reduce(column.begin(), column.end())); }

}  // namespace

double Extrapolation::Sample::idle_slots_per_thread() const {
  double idle = 0;
  for (const Columns& columns : counts | std::views::values) {
    const Column& working = columns[Metric::predicated_on];
    idle += warp_size * sum_of(columns[Metric::warp_instructions]) -
            sum_of(working.empty() ? columns[Metric::thread_instructions] : working);
  }
  return std::max(0.0, idle / threads);
}

void Extrapolation::Sample::scale_into(CountsByFunction& sum, double other_threads) const {
  for (const auto& [function, columns] : counts) {
    Columns scaled;
    for (const Metric metric : estimated_metrics) {
      for (const std::uint64_t count : columns[metric])
        scaled[metric].push_back(std::llround(static_cast<double>(count) * other_threads / threads));
    }
    add_columns(sum[function], scaled);
  }
}

void Extrapolation::add_sample(const LaunchGroup& launches, const CountsByFunction& counts) {
  Sample sample{counts, static_cast<double>(launches.threads), launches.is_of_one_size && nearest_sample(0) != nullptr};
  Stratum& stratum = strata_[launches.size_class()];
  const bool follows_typical = stratum.latest && stratum.latest->is_typical;
  if (follows_typical && !sample.is_typical) return;
  if (stratum.latest) stratum.step = std::abs(sample.idle_slots_per_thread() - stratum.latest->idle_slots_per_thread());

  if (sample.is_typical && stratum.passed_over > 0) {
    const double threads = stratum.last_gap = std::exchange(stratum.passed_over, 0);
    // Half from each side is right for work that grows or shrinks steadily.
    sample.scale_into(settled_, follows_typical ? threads / 2 : threads);
    if (follows_typical) stratum.latest->scale_into(settled_, threads / 2);
    const double step = stratum.step.value_or(
        std::abs(sample.idle_slots_per_thread() - nearest_sample(launches.size_class())->idle_slots_per_thread()));
    variance_ = variance_.value_or(0) + std::pow(threads * step / 2, 2);
  }
  stratum.latest = std::move(sample);
}

void Extrapolation::take_over(Extrapolation& other) {
  for (auto& [size_class, stratum] : other.strata_) strata_[size_class].passed_over += stratum.passed_over;
  other.strata_.clear();
}

Extrapolation::Estimate Extrapolation::estimate() const {
  Estimate estimate{settled_};
  std::optional<double> variance = variance_;
  for (const auto& [size_class, stratum] : strata_) {
    const Sample* sample = nearest_sample(size_class);
    if (sample == nullptr || stratum.passed_over == 0) continue;
    sample->scale_into(estimate.counts, stratum.passed_over);

    // No sample follows these launches, so a trend may have gone on. A lone sample says nothing about its own error.
    const double own = sample->idle_slots_per_thread();
    const Sample* other = nearest_sample(size_class, sample);
    double step = stratum.step.value_or(other != nullptr ? std::abs(own - other->idle_slots_per_thread()) : own);
    if (stratum.last_gap > 0) step *= std::max(1.0, stratum.passed_over / stratum.last_gap / 2);
    variance = variance.value_or(0) + std::pow(stratum.passed_over * std::min(step, own), 2);
  }
  estimate.uncertainty = variance.transform([](double value) { return std::sqrt(value); });
  return estimate;
}

const Extrapolation::Sample* Extrapolation::nearest_sample(int size_class, const Sample* except) const {
  const Sample* nearest = nullptr;
  int least = 0;
  for (const auto& [other_class, stratum] : strata_) {
    if (!stratum.latest || &*stratum.latest == except) continue;
    const int distance = std::abs(other_class - size_class);
    if (nearest == nullptr || distance < least) std::tie(nearest, least) = std::pair(&*stratum.latest, distance);
  }
  return nearest;
}

}  // namespace lanescope::collector
