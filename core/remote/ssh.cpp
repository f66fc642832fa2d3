#include "core/remote/ssh.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope::remote {

Ssh::Ssh(const std::string& host, const Command& command, bool may_use_terminal) {
  const sigset_t stopping = signal_set({SIGINT, SIGTERM});
  const sigset_t held_back = signal_set({SIGINT, SIGTERM, SIGPIPE});
  signals_ = signalfd(-1, &stopping, SFD_CLOEXEC);
  pthread_sigmask(SIG_BLOCK, &held_back, nullptr);

  std::array<int, 2> input{};
  std::array<int, 2> errors{};
  if (pipe2(input.data(), O_CLOEXEC) != 0 || pipe2(errors.data(), O_CLOEXEC) != 0)
    throw Error("ssh did not start: {}.", std::strerror(errno));
  input_ = input[1];
  errors_ = errors[0];
  // Without the keep-alive, a dead link would be noticed after hours. Ctrl-C must not cut the connection, over which
  // the profile has yet to come.
  process_ =
      spawn("ssh", {"ssh", "-T", "-oRemoteCommand=none", "-oServerAliveInterval=20", "--", host, shell_words(command)},
            {.streams = {{STDIN_FILENO, input[0]}, {STDERR_FILENO, errors[1]}},
             .blocked_signals = signal_set({SIGINT, SIGPIPE}),
             .without_terminal = !may_use_terminal},
            "Install OpenSSH's client.");
  close(input[0]);
  close(errors[1]);
}

Ssh::~Ssh() {
  if (process_ != 0) finish(true);
  for (const int file : {errors_, signals_}) close(file);
}

Ssh::News Ssh::wait_for_news() {
  constexpr int milliseconds = 200;
  std::array<pollfd, 2> files{{{errors_, POLLIN}, {signals_, POLLIN}}};
  poll(files.data(), files.size(), milliseconds);
  News news;
  if (signalfd_siginfo sent{}; files[1].revents != 0) news.is_interrupted = read(signals_, &sent, sizeof sent) > 0;
  if (files[0].revents != 0) {
    news.errors.resize(std::size_t{64} << 10);
    news.errors.resize(std::max<ssize_t>(0, read(errors_, news.errors.data(), news.errors.size())));
    news.has_ended = news.errors.empty();
  } else {
    // A master connection that ssh leaves behind may keep the pipe open.
    siginfo_t ended{};
    news.has_ended = waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0 &&
                     poll(files.data(), 1, 0) == 0;
  }
  return news;
}

void Ssh::send_line(std::string_view line) const { write_all(input_, std::string(line) + '\n'); }

int Ssh::finish(bool at_once) {
  close(input_);
  if (at_once) kill(process_, SIGTERM);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return shell_status(status);
}

}  // namespace lanescope::remote
