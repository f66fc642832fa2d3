// The stored form of a checkpoint. It is CBOR, which takes any bytes in a symbol and is quick with numbers.
#pragma once

#include "cupti_collector/spool/checkpoint.hpp"
#include "cupti_collector/spool/records_json.hpp"
#include "cupti_collector/spool/selection.hpp"

namespace lanescope::spool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShapeCounts, shape, functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Kernel, device, cubin, symbol, resources, shapes, unmeasured,
                                                extrapolated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasuredDevice, device, metrics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Checkpoint, devices, kernels, problems, complete, rank)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Selection, kernel, skip_kernel, from_start, nvtx_range, launch_skip, launch_count,
                                   all_launches, counters)

}  // namespace lanescope::spool
