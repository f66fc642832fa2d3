// What two profiles are compared in.
#pragma once

#include "core/compare/line_pairs.hpp"
#include "core/diagnosis/topic.hpp"

namespace lanescope {

// What any kernel is compared in. Topics add their own.
namespace measures {

extern const Measure time;  // of whole kernels only
extern const Measure warp_instructions;
extern const Measure efficiency;
extern const Measure nonpred_efficiency;
extern const Measure inactive;
extern const Measure predicated_off;

std::span<const Measure* const> all();
// The one that stands beside the lines when this topic is shown.
inline const Measure& main_in(const Topic& topic) {
  return topic.measures.empty() ? warp_instructions : topic.measures.front();
}

}  // namespace measures

std::string describe_value(const Measure& measure, std::optional<double> value);

struct Change {
  enum class Verdict : std::uint8_t { same, better, worse, unknown };

  const Measure* measure = nullptr;
  Both<std::optional<double>> values;
  double doubt = 0;  // what sampling or the noise of times alone could make them differ by

  void set(Side side, const Counts& counts, const Kernel& kernel);

  // Within the doubt it is the same, and for a count within half a percent more.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] std::string_view verdict_name() const;
  [[nodiscard]] double growth() const { return values[after].value_or(0) - values[before].value_or(0); }
  // "−84%", "×3.2", "+12.5 points"; empty if it is the same or unknown.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::string describe_with_verdict() const;  // "−84%, better"
};

}  // namespace lanescope
