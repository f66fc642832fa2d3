#pragma once

#include "core/support/processes.hpp"

namespace lanescope {

// The file that a shell would start for this name. Throws if there is none, or it cannot be run.
fs::path find_program(const std::string& name);

// Whether it starts a binary with no sign of CUDA. That is no proof: it may still load or start code that has some.
bool shows_no_cuda(const Command& command);

// Whether the window should offer to record this file rather than open it.
bool looks_like_program(const fs::path& path);

bool is_python_script(const fs::path& path);

}  // namespace lanescope
