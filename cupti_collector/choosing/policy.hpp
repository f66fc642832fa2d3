#pragma once

#include "cupti_collector/choosing/chooser.hpp"
#include "cupti_collector/choosing/sampler.hpp"

namespace lanescope::collector {

// Which launches are measured. The contexts of one process share it, so any thread may use it.
struct Policy {
  explicit Policy(const spool::Selection& selection) : chooser(selection), sampler(selection.all_launches) {}

  Chooser chooser;
  Sampler sampler;
};

}  // namespace lanescope::collector
