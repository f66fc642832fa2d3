// What two profiles are compared in.
#pragma once

#include "core/compare/line_pairs.hpp"

namespace lanescope {

struct Measure {
  enum class Unit : std::uint8_t { count, share, seconds };

  std::string_view name;  // in JSON
  std::string_view title;
  Unit unit = Unit::count;  // counts and seconds are for an average launch
  std::optional<double> (*of)(const Counts& counts, const Kernel& kernel) = nullptr;  // none: not measured

  [[nodiscard]] std::string describe(std::optional<double> value) const;
};

namespace measures {

extern const Measure time;  // of whole kernels only
extern const Measure warp_instructions;
extern const Measure efficiency;
extern const Measure nonpred_efficiency;
extern const Measure inactive;
extern const Measure predicated_off;
extern const Measure excess_wavefronts;
extern const Measure excess_sectors;
extern const Measure local_sectors;

inline constexpr std::array all{&time,           &warp_instructions, &efficiency,     &nonpred_efficiency, &inactive,
                                &predicated_off, &excess_wavefronts, &excess_sectors, &local_sectors};

inline const Measure& main_in(Topic topic) {
  return *std::array{&warp_instructions, &excess_wavefronts, &excess_sectors,
                     &warp_instructions}[static_cast<std::size_t>(topic)];
}

}  // namespace measures

struct Change {
  enum class Verdict : std::uint8_t { same, better, worse, unknown };

  const Measure* measure = nullptr;
  Both<std::optional<double>> values;

  // Within half a percent it is the same, and for a time within five.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] std::string_view verdict_name() const;
  [[nodiscard]] double growth() const { return values[after].value_or(0) - values[before].value_or(0); }
  // "−84%", "×3.2", "+12.5 points"; empty if it is the same or unknown.
  [[nodiscard]] std::string describe() const;
};

}  // namespace lanescope
