#pragma once

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

namespace lanescope::collector {

// Follows the program's NVTX ranges, to know when one with the chosen name is open.
void follow_ranges(const NvtxExportTableCallbacks& callbacks);

}  // namespace lanescope::collector
