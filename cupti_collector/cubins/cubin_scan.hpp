// What the collector has to know about a module before its kernels run. libelf is not to be forced into the user's
// process for the sake of two tables.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cupti_collector/cubins/polling.hpp"

namespace lanescope::collector {

struct CubinScan {
  struct Kernel {
    std::string_view symbol;
    Waiting waiting;
  };

  std::vector<Kernel> kernels;
  bool has_shared_functions = false;  // that several kernels may call, as with -rdc or -G
  std::vector<std::string> sources;   // in the order of the line table
};

// It points into `cubin`. Of one that is damaged, it holds what could be read.
CubinScan scan_cubin(std::string_view cubin);

}  // namespace lanescope::collector
