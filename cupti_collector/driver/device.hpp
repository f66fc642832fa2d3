#pragma once

#include "core/model/profile.hpp"
#include "cupti_collector/driver/imports.hpp"

namespace lanescope::collector {

CUdevice current_device();
Device describe_device(CUdevice device);
std::string uuid_of(CUdevice device);
std::vector<std::size_t> parameter_sizes_of(CUfunction function);
Resources resources_of(CUfunction function);

}  // namespace lanescope::collector
