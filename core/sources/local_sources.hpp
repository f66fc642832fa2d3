// Finds on this machine the sources that a profile lacks.
#pragma once

#include "core/model/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// From the start of a recorded path to the start of a local one.
using PathMappings = std::map<fs::path, fs::path>;

// The widest that takes the one file to the other, and so its neighbours too. It never starts at the root.
PathMappings::value_type mapping_between(fs::path recorded, fs::path local);

// The file that a mapping takes this path to.
std::optional<fs::path> find_locally(const fs::path& recorded, const PathMappings& mappings);

// Returns where each source that it has filled in came from.
std::map<std::uint32_t, fs::path> add_local_sources(Profile& profile, const PathMappings& mappings);

}  // namespace lanescope
