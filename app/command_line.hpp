// The command line of both programs: `lanescope` hands `view` and `export` to `lanescope-gui` as they were typed.
#pragma once

#include <functional>

#include "app/commands.hpp"

namespace lanescope {

// Parses the arguments and calls `run`. Turns help, bad usage and errors into messages and an exit status.
int run_command_line(int argc, char** argv, const std::function<int(const AnyCommand&)>& run);

// To standard error, with the program's name before it.
void print_message(std::string_view text);

}  // namespace lanescope
