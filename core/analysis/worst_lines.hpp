#pragma once

#include "core/analysis/lines.hpp"

namespace lanescope {

struct WorstLine {
  std::size_t kernel = 0;
  Line line;
  double share_of_lost = 0;  // of all lost slots in the kernels that were ranked
};

// The lines of these kernels that lose the most thread slots, the worst first. Negligible ones are left out.
std::vector<WorstLine> worst_lines(const Profile& profile, std::span<const std::size_t> kernels, std::size_t limit);

}  // namespace lanescope
