#pragma once

#include "core/spool/checkpoint.hpp"

namespace lanescope::collector {

// Adds the occupancy tables to the shapes that lack them. The arithmetic is in a toolkit header, which the viewer does
// not have.
void add_occupancy(spool::Checkpoint& checkpoint);

}  // namespace lanescope::collector
