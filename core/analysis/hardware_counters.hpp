// Averages of the hardware counters that `record --counters` takes.
#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

// None if either was not counted.
std::optional<double> ratio_of(const Counters& counters, std::string_view part, std::string_view whole);
// In an average launch, among the block shapes that have this counter.
std::optional<double> per_launch(const Kernel& kernel, std::string_view counter);

}  // namespace lanescope
