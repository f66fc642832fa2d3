#pragma once

#include "core/diagnosis/diagnosis.hpp"

namespace lanescope::threads {

// Charges each of a kernel's lost thread slots to one cause, the largest first. docs/causes.md describes the method.
Diagnosis trace_idle_threads(const KernelCounts& counts);

}  // namespace lanescope::threads
