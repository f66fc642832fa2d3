#pragma once

#include "core/model/profile_builder.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// Reads a source as it is now, and notes whether it has changed since it was compiled. `copy` is read in its place if
// it exists. Outside the folder `only_under`, if that is not empty, a source gets no text.
SourceFile snapshot_of(const CompiledFile& file, const fs::path& copy, const fs::path& only_under = {});

// Returns its index. Files with neither text nor date are told apart by their cubin, as all of NVRTC's unnamed programs
// have one name.
std::uint32_t add_snapshot(ProfileBuilder& builder, SourceFile snapshot, const CompiledFile& file, CubinId cubin);

}  // namespace lanescope
