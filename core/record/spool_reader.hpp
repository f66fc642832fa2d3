#pragma once

#include <set>

#include "core/spool/checkpoint.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// What all processes of a run have left in the spool, summed.
struct Spool {
  std::size_t processes = 0;
  std::set<int> ranks;
  spool::Checkpoint sum;
  std::map<CubinId, fs::path> cubins;  // the copies of each one's sources lie beside it
};

Spool read_spool(const fs::path& folder);

// These may be called while the program runs.
spool::Progress progress_in(const fs::path& folder);
std::vector<fs::path> cubins_in(const fs::path& folder);
bool has_running_process(const fs::path& folder);

}  // namespace lanescope
