#include "ui/recording/pseudo_terminal.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

namespace lanescope::ui {

PseudoTerminal::PseudoTerminal() : our_end_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)) {
  if (our_end_ < 0 || unlockpt(our_end_) != 0) return;
  programs_end_ = open(ptsname(our_end_), O_RDWR | O_NOCTTY | O_CLOEXEC);
  termios settings{};
  tcgetattr(programs_end_, &settings);
  cfmakeraw(&settings);
  tcsetattr(programs_end_, TCSANOW, &settings);
  notifier_.setSocket(our_end_);
  notifier_.setEnabled(true);
  connect(&notifier_, &QSocketNotifier::activated, this, &PseudoTerminal::readable);
}

PseudoTerminal::~PseudoTerminal() {
  notifier_.setEnabled(false);
  close(programs_end_);
  close(our_end_);
}

void PseudoTerminal::become_output() const {
  dup2(programs_end_, STDOUT_FILENO);
  dup2(programs_end_, STDERR_FILENO);
}

std::string PseudoTerminal::read_some() const {
  std::string bytes(std::size_t{256} << 10, '\0');  // more than the system holds for a terminal
  std::size_t size = 0;
  for (ssize_t more = 0; (more = read(our_end_, &bytes[size], bytes.size() - size)) > 0;) size += more;
  bytes.resize(size);
  return bytes;
}

}  // namespace lanescope::ui
