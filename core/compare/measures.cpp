#include "core/compare/measures.hpp"

#include <cmath>
#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/support/text.hpp"
#include "core/topics/all_topics.hpp"

namespace lanescope {
namespace {

template <double (Counts::*Share)() const, Metric Needed>
std::optional<double> share_in(const Counts& counts, const Kernel& /*kernel*/) {
  return counts.ran() && counts[Needed] ? std::optional((counts.*Share)()) : std::nullopt;
}

std::optional<double> seconds_a_launch(const Counts& /*counts*/, const Kernel& kernel) {
  // The time of a counted launch may be several times the real one.
  const std::optional<KernelTime> time = KernelTime::of(kernel);
  return time && !time->is_upper_bound ? std::optional(time->each) : std::nullopt;
}

}  // namespace

namespace measures {

using enum Measure::Unit;

const Measure time{"seconds", "Time", seconds, seconds_a_launch};
const Measure warp_instructions{"warp_instructions", "Warp instructions", count,
                                each_launch<&Counts::warp_instructions, Metric::warp_instructions>};
const Measure efficiency{"warp_execution_efficiency", "Warp execution efficiency", share,
                         share_in<&Counts::warp_execution_efficiency, Metric::thread_instructions>};
const Measure nonpred_efficiency{"warp_nonpred_execution_efficiency", "Non-predicated efficiency", share,
                                 share_in<&Counts::warp_nonpred_execution_efficiency, Metric::predicated_on>};
const Measure inactive{"inactive", "Inactive slots", count,
                       each_launch<&Counts::inactive, Metric::thread_instructions>};
const Measure predicated_off{"predicated_off", "Predicated-off slots", count,
                             each_launch<&Counts::predicated_off, Metric::predicated_on>};

std::span<const Measure* const> all() {
  static const std::vector<const Measure*> list = [] {
    std::vector found{&time, &warp_instructions, &efficiency, &nonpred_efficiency, &inactive, &predicated_off};
    for (const Topic* topic : all_topics()) {
      for (const Measure& measure : topic->measures) found.push_back(&measure);
    }
    return found;
  }();
  return list;
}

}  // namespace measures

std::string describe_value(const Measure& measure, std::optional<double> value) {
  if (!value) return "not measured";
  if (measure.unit == Measure::Unit::count) return describe_average(*value);
  return measure.unit == Measure::Unit::share ? percent(*value, 1) : describe_time(*value);
}

void Change::set(Side side, const Counts& counts, const Kernel& kernel) {
  constexpr double standard_errors = 3;
  values[side] = measure->of(counts, kernel);
  if (measure == &measures::time && values[side]) doubt += KernelTime::of(kernel)->doubt;
  if (measure->sampled_as)
    doubt += standard_errors * Counts::ratio(counts.sampling_error(*measure->sampled_as), kernel.measured_launches());
}

Change::Verdict Change::verdict() const {
  if (!values[before] || !values[after]) return Verdict::unknown;
  const double noise = measure->unit == Measure::Unit::seconds ? 0 : 0.005;
  if (std::abs(growth()) <= noise * *values[before] + doubt) return Verdict::same;
  return (growth() > 0) == (measure->unit == Measure::Unit::share) ? Verdict::better : Verdict::worse;
}

std::string_view Change::verdict_name() const {
  return std::array{"same", "better", "worse", "unknown"}.at(std::to_underlying(verdict()));
}

std::string Change::describe_with_verdict() const {
  const std::string how = describe();
  return how.empty() ? how : std::format("{}, {}", how, verdict_name());
}

std::string Change::describe() const {
  if (verdict() == Verdict::same || verdict() == Verdict::unknown) return {};
  const char* sign = growth() > 0 ? "+" : "−";
  if (measure->unit == Measure::Unit::share) return std::format("{}{:.1f} points", sign, 100 * std::abs(growth()));
  if (values[before] == 0) return "new";
  const double factor = *values[after] / *values[before];
  return factor >= 2 ? std::format("×{:.1f}", factor)
                     : std::format("{}{:.{}f}%", sign, 100 * std::abs(factor - 1),
                                   std::abs(factor - 1) < 0.1 || factor < 0.01 ? 1 : 0);
}

}  // namespace lanescope
