// Idle threads in the text and JSON reports.
#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope::threads {

// The largest causes, then a bar for each line or instruction.
std::string kernel_text(const DiagnosedKernel& subject, const TextOptions& options);
void add_kernel_fields(Topic::Json& out, const DiagnosedKernel& subject);

}  // namespace lanescope::threads
