#include "core/record/supervisor.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <format>
#include <set>
#include <thread>

#include "core/support/error.hpp"

namespace lanescope {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto time_to_end_by_itself = 2s;
constexpr timespec tick_interval{.tv_sec = 0, .tv_nsec = 50'000'000};

// The tools that our other threads run are theirs to wait for.
pid_t ended_child(int* status = nullptr) { return waitpid(-1, status, WNOHANG | __WNOTHREAD); }

std::vector<pid_t> own_children() {
  const std::string parent_line = std::format("\nPPid:\t{}\n", getpid());
  std::vector<pid_t> children;
  for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
    const pid_t id = std::strtol(process.path().filename().c_str(), nullptr, 10);  // 0 for other entries
    if (id > 0 && read_start_of(process.path() / "status", 512).contains(parent_line)) {
      children.push_back(id);
    }
  }
  return children;
}

// A stopped script leaves its children running. They come to us as their parents end.
void end_orphans() {
  const Clock::time_point deadline = Clock::now() + time_to_end_by_itself;
  std::set<pid_t> asked;
  while (ended_child() >= 0 && Clock::now() < deadline + time_to_end_by_itself) {
    for (const pid_t orphan : own_children()) {
      if (asked.insert(orphan).second) kill(orphan, SIGTERM);
      if (Clock::now() > deadline) kill(orphan, SIGKILL);
    }
    std::this_thread::sleep_for(10ms);
  }
}

std::optional<Ending> reap(pid_t program) {
  int status = 0;
  for (pid_t ended = ended_child(&status); ended > 0; ended = ended_child(&status)) {
    if (ended != program) continue;
    return Ending{shell_status(status), WIFSIGNALED(status) ? WTERMSIG(status) : 0};
  }
  return std::nullopt;
}

}  // namespace

Supervisor::Supervisor() : watched_(signal_set({SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})) {
  sigset_t blocked = watched_;
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &blocked, &original_mask_);
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, there is no exit status to wait for
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Ending Supervisor::run(const fs::path& program, const Command& command,
                       const std::map<std::string, std::string>& variables, const std::function<void()>& tick) {
  const pid_t child = spawn(program, command, {.variables = variables, .blocked_signals = original_mask_},
                            "Check that it is built for this machine; a script needs a #! line that is right.");

  bool asked_to_stop = false;
  std::optional<Clock::time_point> first_termination;
  std::optional<Ending> ending;
  while (!(ending = reap(child))) {
    siginfo_t sent{};
    int number = sigtimedwait(&watched_, &sent, &tick_interval);
    tick();
    if (number < 0 || number == SIGCHLD) continue;
    asked_to_stop = asked_to_stop || number == SIGINT || number == SIGTERM;
    if (number == SIGTERM) {
      first_termination = first_termination.value_or(Clock::now());
      if (Clock::now() - *first_termination > time_to_end_by_itself) number = SIGKILL;
    }
    // The terminal sends its keys' signals to the program too, but a hang-up only to the session's leader.
    if (sent.si_code != SI_KERNEL || number == SIGHUP) kill(child, number);
  }
  if (asked_to_stop) end_orphans();
  ending->stopped = asked_to_stop;
  return *ending;
}

bool Supervisor::wait_for_orphans(const std::function<bool()>& worth_waiting) {
  for (pid_t ended = ended_child(); ended >= 0 && worth_waiting(); ended = ended_child()) {
    const int number = ended > 0 ? 0 : sigtimedwait(&watched_, nullptr, &tick_interval);
    if (number != SIGINT && number != SIGTERM) continue;
    end_orphans();
    return true;
  }
  return false;
}

}  // namespace lanescope
