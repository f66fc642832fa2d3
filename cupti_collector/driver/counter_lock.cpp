#include "cupti_collector/driver/counter_lock.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace lanescope::collector {

// It is the name of a socket that nothing listens on. Unlike a file, that is the same for all users, and is gone with
// the process.
CounterLock::CounterLock(const std::string& uuid) : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  ("lanescope-counters-" + uuid).copy(address.sun_path + 1, sizeof address.sun_path - 1);
  is_held_ = bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

CounterLock::~CounterLock() { close(socket_); }

}  // namespace lanescope::collector
