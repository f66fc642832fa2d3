#pragma once

#include <optional>

#include "core/support/files.hpp"

namespace lanescope::test {

// Makes the host "gpu" known to the `ssh` that it puts in the folder it returns. Each connection starts an sshd of its
// own on a pipe, with this process's PATH and stand-ins, and with `home` as its home. None if there is no sshd here.
std::optional<fs::path> set_up_ssh_server(const fs::path& home);

}  // namespace lanescope::test
