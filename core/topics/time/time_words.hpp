#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::waiting {

// "76% waiting for memory, 12% waiting for arithmetic"
std::string describe_waits(const Counts& counts);
// `instructions` are in rising order.
Explanation explain_time(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions);
// The kernel's hottest lines, for the text report.
std::string time_lines(const DiagnosedKernel& subject, const TextOptions& options);

}  // namespace lanescope::waiting
