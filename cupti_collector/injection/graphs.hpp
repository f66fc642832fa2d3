#pragma once

#include "cupti_collector/injection/context.hpp"

namespace lanescope::collector {

// The kernels that one launch of a graph starts. No callback comes for them, so they are read when it is instantiated.
struct GraphLaunches {
  std::vector<Launch> launches;
  bool has_unknown_launches = false;
};

GraphLaunches launches_of(CUgraph graph, Context& context);

}  // namespace lanescope::collector
