#pragma once

#include <csignal>
#include <functional>

#include "core/support/processes.hpp"

namespace lanescope {

struct Ending {
  int status = 0;  // as a shell gives it: 128 + the signal, if one ended it
  int signal = 0;
  bool stopped = false;  // the user asked for it
};

// Runs the user's program as if it had been started directly, with our streams, and passes signals on to it.
// From construction until this process ends, those signals no longer end it, so a late one cannot cost the profile.
class Supervisor {
 public:
  Supervisor();

  // Calls `tick` a few times a second.
  Ending run(const fs::path& program, const Command& command, const std::map<std::string, std::string>& variables,
             const std::function<void()>& tick);

  // Waits for the processes that the program has left running, while there are any and `worth_waiting` says so.
  // Returns whether the user stopped them.
  bool wait_for_orphans(const std::function<bool()>& worth_waiting);

 private:
  sigset_t watched_;
  sigset_t original_mask_{};
};

}  // namespace lanescope
