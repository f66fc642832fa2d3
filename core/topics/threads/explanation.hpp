#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::threads {

// As Topic::explain.
Explanation explain_idle_threads(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions,
                                 const std::vector<std::string>& hints);

}  // namespace lanescope::threads
