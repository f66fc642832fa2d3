// Where NVIDIA's programs and libraries may lie on this machine.
#pragma once

#include <optional>
#include <vector>

#include "core/support/files.hpp"

namespace lanescope {

std::vector<fs::path> toolkit_folders();
// None if the variable is not set. Throws if it names no file that can be read.
std::optional<fs::path> path_in_variable(const char* variable);
// The one that the variable names, or else one on PATH or in a toolkit.
std::optional<fs::path> find_tool(const char* name, const char* variable);

}  // namespace lanescope
