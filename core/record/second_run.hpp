// Hardware counters come from a second run of the program, since patched kernels would count their patches.
#pragma once

#include "core/spool/checkpoint.hpp"

namespace lanescope {

// Adds them to the kernels of the first run, with a problem for whatever is missing or has changed.
void add_second_run(spool::Checkpoint& first, const spool::Checkpoint& second);

}  // namespace lanescope
