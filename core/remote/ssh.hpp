#pragma once

#include <sys/types.h>

#include "core/support/processes.hpp"

namespace lanescope::remote {

// The system's ssh, with the user's own configuration. Its standard output is ours.
class Ssh {
 public:
  // Without `may_use_terminal` it asks for passwords and new host keys through SSH_ASKPASS, or not at all.
  Ssh(const std::string& host, const Command& command, bool may_use_terminal);
  Ssh(const Ssh&) = delete;
  Ssh& operator=(const Ssh&) = delete;
  ~Ssh();

  struct News {
    std::string errors;           // from its standard error
    bool is_interrupted = false;  // we have got SIGINT or SIGTERM, which it does not
    bool has_ended = false;
  };
  News wait_for_news();
  void send_line(std::string_view line) const;
  // Returns its exit status. With `at_once`, it is ended first.
  int finish(bool at_once = false);

 private:
  pid_t process_ = 0;
  int input_ = -1;
  int errors_ = -1;
  int signals_ = -1;
};

}  // namespace lanescope::remote
