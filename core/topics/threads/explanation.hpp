#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::threads {

// As Topic::explain.
std::optional<Distribution> where_it_idles_most(const Cause& cause, const Kernel& kernel);
// A sentence, if they are always the same.
std::optional<std::string> lanes_that_go_on(const Cause& cause, const Kernel& kernel);

Explanation explain_idle_threads(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions,
                                 const std::vector<std::string>& hints);

}  // namespace lanescope::threads
