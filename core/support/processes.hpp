#pragma once

#include <csignal>
#include <map>
#include <optional>
#include <vector>

#include "core/support/files.hpp"

namespace lanescope {

using Command = std::vector<std::string>;

sigset_t signal_set(std::initializer_list<int> numbers);

// How a process differs from this one when it starts.
struct Start {
  std::map<int, int> streams;  // for each of its descriptors, one of ours
  std::map<std::string, std::string> variables;
  sigset_t blocked_signals = signal_set({});
  bool without_terminal = false;
};

// `program` is looked for on PATH if it has no slash. Throws with the cause, and `remedy`.
pid_t spawn(const fs::path& program, const Command& command, const Start& start, std::string_view remedy);

// From waitpid's status, that which a shell gives: 128 + the signal, if one ended the process.
int shell_status(int wait_status);

// The folders in a variable such as PATH.
std::vector<fs::path> folders_in(const char* variable);
std::optional<fs::path> find_executable(const std::string& name, const std::vector<fs::path>& folders);

// Runs a tool and returns its standard output. Throws with its last words if it fails.
std::string output_of(const Command& command, const std::map<std::string, std::string>& variables = {});

}  // namespace lanescope
