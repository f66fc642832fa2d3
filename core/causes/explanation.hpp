#pragma once

#include "core/analysis/call_sites.hpp"
#include "core/causes/causes.hpp"

namespace lanescope {

// What some instructions' threads do, and why.
struct Explanation {
  std::string headline;  // "1.3 of 32 threads work, on average"
  std::string details;
  std::vector<Link> causes;  // of the slots that are lost here
  std::vector<Link> idled;   // the lines that lose slots because of these instructions
};

// `instructions` are in rising order.
Explanation explain(const Profile& profile, const KernelCounts& counts, const Causes& causes,
                    std::span<const std::uint32_t> instructions);

}  // namespace lanescope
