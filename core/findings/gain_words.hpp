// Forecasts in plain words.
#pragma once

#include "core/analysis/forecast.hpp"

namespace lanescope {

// "1.04", "2.0" or "12"
std::string describe_speed_up(double factor);
// "A fix should make the kernel 2.0 times as fast (1.5 to 2.6), which saves 1.2 ms." `time` is the kernel's.
std::string describe(const Gain& gain, const KernelTime& time);
// A sentence to follow the remedy; empty if it is safe.
std::string warning_about(const Gain& gain);

}  // namespace lanescope
