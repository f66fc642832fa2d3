#include "core/analysis/worst_lines.hpp"

namespace lanescope {

std::vector<WorstLine> worst_lines(const Profile& profile, std::span<const std::size_t> kernels, std::size_t limit) {
  std::vector<WorstLine> worst;
  std::uint64_t lost = 0;
  for (const std::size_t kernel : kernels) {
    for (Line& line : own_lines(KernelCounts(profile.kernels[kernel]), profile)) {
      if (line.counts.weighted_lost() == 0) continue;
      lost += line.counts.weighted_lost();
      const auto place =
          std::ranges::upper_bound(worst, line.counts.weighted_lost(), std::greater(),
                                   [](const WorstLine& other) { return other.line.counts.weighted_lost(); });
      worst.insert(place, {kernel, std::move(line)});
      if (worst.size() > limit) worst.pop_back();
    }
  }
  for (WorstLine& entry : worst) entry.share_of_lost = Counts::ratio(entry.line.counts.weighted_lost(), lost);
  constexpr double least_share = 0.005;
  while (worst.size() > 1 && worst.back().share_of_lost < least_share) worst.pop_back();
  return worst;
}

}  // namespace lanescope
