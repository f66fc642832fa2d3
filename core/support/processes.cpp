#include "core/support/processes.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <format>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// A file in memory: unlike a pipe it needs no reader while the tool runs, and unlike a disk it is not full.
class Capture {
 public:
  Capture() = default;
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(file_); }

  [[nodiscard]] int file() const { return file_; }
  [[nodiscard]] std::string text() const { return read_file(std::format("/proc/self/fd/{}", file_)); }

 private:
  int file_ = memfd_create("output", MFD_CLOEXEC);
};

// It points into `words`.
std::vector<char*> as_argv(const std::vector<std::string>& words) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!variables.contains(std::string(*entry, std::strcspn(*entry, "=")))) environment.emplace_back(*entry);
  }
  for (const auto& [name, value] : variables) environment.push_back(std::format("{}={}", name, value));
  return environment;
}

}  // namespace

sigset_t signal_set(std::initializer_list<int> numbers) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : numbers) sigaddset(&signals, number);
  return signals;
}

pid_t spawn(const fs::path& program, const Command& command, const Start& start, std::string_view remedy) {
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const auto& [its, ours] : start.streams) posix_spawn_file_actions_adddup2(&streams, ours, its);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &start.blocked_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (start.without_terminal ? POSIX_SPAWN_SETSID : 0));
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &streams, &attributes, as_argv(command).data(),
                                 as_argv(environment_with(start.variables)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw Error("{} did not start: {}. {}", command[0], std::strerror(error), remedy);
  return child;
}

int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

std::vector<fs::path> folders_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::vector<fs::path> folders;
  if (value == nullptr || *value == '\0') return folders;
  for (const std::string_view folder : split(value, ':')) folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

std::optional<fs::path> find_executable(const std::string& name, const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    fs::path path = folder / name;
    if (access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path)) return path;
  }
  return std::nullopt;
}

std::string output_of(const Command& command, const std::map<std::string, std::string>& variables) {
  const Capture output;
  const Capture messages;
  const Capture no_input;
  // It gets no signal blocked: we may be holding Ctrl-C back, but that should still end a tool that hangs.
  const pid_t tool = spawn(
      command[0], command,
      {{{STDIN_FILENO, no_input.file()}, {STDOUT_FILENO, output.file()}, {STDERR_FILENO, messages.file()}}, variables},
      "Check that it is a program for this machine.");
  int status = 0;
  waitpid(tool, &status, 0);
  if (status == 0) return output.text();
  const std::string words = messages.text().empty() ? output.text() : messages.text();
  throw Error("{} failed: {}", command[0], words.empty() ? "it gave no reason" : split(trimmed(words), '\n').back());
}

}  // namespace lanescope
