// The stored form of a checkpoint. It is CBOR, which takes any bytes in a symbol and is quick with numbers.
#pragma once

#include "cupti_collector/spool/checkpoint.hpp"
#include "cupti_collector/spool/records_json.hpp"

namespace lanescope::spool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShapeCounts, shape, functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Kernel, device, cubin, symbol, resources, shapes, unmeasured)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasuredDevice, device, metrics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checkpoint, devices, kernels, problems, complete)

}  // namespace lanescope::spool
