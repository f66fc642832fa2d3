#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/support/files.hpp"

namespace lanescope {

using Command = std::vector<std::string>;

// For the exec family. It points into `words`.
std::vector<char*> as_argv(const std::vector<std::string>& words);

// The folders in a variable such as PATH.
std::vector<fs::path> folders_in(const char* variable);
std::optional<fs::path> find_executable(const std::string& name, const std::vector<fs::path>& folders);

// Runs a tool and returns its standard output. Throws with its last words if it fails.
std::string output_of(const Command& command);

}  // namespace lanescope
