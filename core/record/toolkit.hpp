// Finds the parts that recording needs. NVIDIA's are the user's own: their licence does not let us ship them.
#pragma once

#include <map>

#include "core/spool/selection.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// Each throws with cause and remedy.
fs::path find_collector();
fs::path find_nvdisasm();
fs::path find_cupti(int driver_version);

// The variables that make the driver load the collector, all but the spool's.
std::map<std::string, std::string> collector_variables(const spool::Selection& selection);

}  // namespace lanescope
