#pragma once

#include "cupti_collector/measuring/measurer.hpp"

namespace lanescope::collector {

// What `lanescope record` was asked for. NVTX may need both before the driver starts.
const spool::Selection& process_selection();
Policy& process_policy();

}  // namespace lanescope::collector
