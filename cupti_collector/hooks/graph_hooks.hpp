#pragma once

#include "cupti_collector/hooks/call.hpp"

namespace lanescope::collector {

// For the driver calls that instantiate, change or destroy graphs. Null for any other.
Handler graph_handler_for(std::string_view call);

}  // namespace lanescope::collector
