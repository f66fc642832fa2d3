// With -rdc or -G, a wait's loop and its load may stand in different functions.
#pragma once

#include <map>

#include "core/machine_code/polling.hpp"

namespace lanescope {

using CallGraph = std::map<std::size_t, ScannedFunction>;  // by section

// Gives each function the polling of all that it may call.
void inherit_polling(CallGraph& functions);

}  // namespace lanescope
