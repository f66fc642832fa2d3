// What a reader should know before trusting the picture. Each notice gives cause and remedy.
#pragma once

#include <span>

#include "core/model/profile.hpp"

namespace lanescope {

// About the run and these kernels.
std::vector<std::string> notices_about(const Profile& profile, std::span<const std::size_t> kernels);
std::optional<std::string> notice_about(const SourceFile& source);

constexpr std::string_view line_info_remedy =
    "If this is your code, add -lineinfo to the nvcc command and record again.";

}  // namespace lanescope
