// Where a recording's profile goes.
#pragma once

#include "core/model/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope {

fs::path default_profile_name(const fs::path& program);

// Fills in %p, %h, %q{VARIABLE} and %%. A name with none of the first three gets the rank, if a launcher has given one.
// Throws if the variable is not set, or if the profile could not be saved there.
fs::path output_name(const fs::path& wanted, const fs::path& program);

// Never over notes, nor a flawed profile over another, and if all else fails in the temporary folder. Returns where.
fs::path save_recording(Profile& profile, const fs::path& output, bool is_flawed);

}  // namespace lanescope
