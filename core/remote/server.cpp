#include "core/remote/server.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <format>
#include <future>
#include <random>

#include "core/profile/profile_file.hpp"
#include "core/record/events.hpp"
#include "core/remote/protocol.hpp"

namespace lanescope::remote {
namespace {

using Kind = RecordEvent::Kind;

// The program must not read what is meant for us.
std::FILE* take_standard_input() {
  std::FILE* input = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r");
  close(STDIN_FILENO);
  open("/dev/null", O_RDONLY);
  return input;
}

std::optional<std::string> read_line(std::FILE* input) {
  std::string line;
  for (int letter = 0; (letter = std::fgetc(input)) != '\n'; line += static_cast<char>(letter)) {
    if (letter == EOF) return std::nullopt;
  }
  return line;
}

// Gives whether the other end has received the profile.
std::future<bool> listen(std::FILE* input) {
  // Signals are for the thread that supervises the program.
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  std::packaged_task<bool()> task([input] {
    std::optional<std::string> line;
    while ((line = read_line(input)) == stop_line) kill(getpid(), SIGTERM);
    return line == received_line;
  });
  std::future<bool> received = task.get_future();
  std::thread(std::move(task)).detach();
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  return received;
}

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return fs::absolute(home == nullptr ? "." : home);
}

fs::path place_for_profile() {
  std::error_code error;
  fs::path folder = home_folder() / ".cache/lanescope";
  fs::create_directories(folder, error);
  fs::permissions(folder, fs::perms::owner_all, error);
  return fs::absolute(error ? fs::temp_directory_path() : folder) /
         std::format("{:08x}{}", std::random_device()(), profile_extension);
}

void prepare(Request& request) {
  const std::string folder =
      request.folder.starts_with('~') ? home_folder().string() + request.folder.substr(1) : request.folder;
  if (!folder.empty() && chdir(folder.c_str()) != 0)
    throw Error("The remote machine has no folder {}. Choose another working folder.", request.folder);
  if (std::string& program = request.record.command.at(0); program.starts_with("~/"))
    program = home_folder() / program.substr(2);
  for (const std::string& variable : request.variables) {
    const std::size_t equals = variable.find('=');
    setenv(variable.substr(0, equals).c_str(), variable.substr(equals + 1).c_str(), 1);
  }
}

void send_profile(std::string_view bytes) {
  constexpr std::size_t part = 2000;  // a pipe keeps writes of up to 4,096 bytes whole
  for (; !bytes.empty(); bytes.remove_prefix(std::min(part, bytes.size())))
    send_event({Kind::profile_part, to_hex(bytes.substr(0, part))});
}

}  // namespace

int serve() {
  try {
    std::FILE* input = take_standard_input();
    Request request = decode_request(read_line(input).value_or(""));
    request.record.output = place_for_profile();
    prepare(request);
    std::future<bool> received = listen(input);
    send_event({Kind::will_save, request.record.output});
    const Recording recording = record(request.record, send_progress);
    send_profile(read_file(recording.path));
    send_event({Kind::saved, recording.is_flawed ? "flawed" : ""});
    if (received.get()) fs::remove(recording.path);
    return recording.profile.run.exit_status;
  } catch (const std::exception& error) {
    send_event({Kind::failed, error.what()});
    return status_after(error);
  }
}

}  // namespace lanescope::remote
