#pragma once

#include "core/remote/protocol.hpp"

namespace lanescope::remote {

struct Destination {
  std::string host;  // as ssh takes it
  std::string lanescope = "lanescope";
  bool may_use_terminal = true;
};

// Records there and saves the profile here. The program's output comes on our own streams.
Recording record_at(const Destination& destination, const Request& request, const ReportProgress& report);

}  // namespace lanescope::remote
