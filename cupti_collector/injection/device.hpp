#pragma once

#include "cupti_collector/injection/imports.hpp"
#include "cupti_collector/spool/records.hpp"

namespace lanescope::collector {

Device describe_device(CUdevice device);
std::string uuid_of(CUdevice device);
Resources resources_of(CUfunction function);

}  // namespace lanescope::collector
