// With NVTX's payload extension, a range's name is a field of a struct that the program has described.
#pragma once

#include "cupti_collector/hooks/nvtx.hpp"

namespace lanescope::collector {

// Takes the nvtxExtModuleInfo_t of any extension.
void follow_payload_ranges(void* extension);
bool has_chosen_payload(const nvtxEventAttributes_t& range);

}  // namespace lanescope::collector
