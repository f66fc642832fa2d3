// What a user gives away with a profile.
#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

constexpr std::string_view what_else_a_profile_holds =
    "A profile also holds the paths of its sources, the kernels' names and SASS, the command line, the working folder "
    "and any notes.";

// "1,375 bytes", or "not stored"
std::string describe_size_of(const SourceFile& source);
std::string sources_report(const Profile& profile);

}  // namespace lanescope
