#pragma once

#include "cupti_collector/choosing/policy.hpp"

namespace lanescope::collector {

void start_collecting(const char* spool);

// What `lanescope record` was asked for. NVTX may need both before the driver starts.
const spool::Selection& process_selection();
Policy& process_policy();

}  // namespace lanescope::collector
