#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <tuple>
#include <vector>

namespace lanescope {

constexpr std::uint32_t warp_size = 32;

// Which threads were active when warps executed an instruction.
struct Activity {
  std::array<std::uint64_t, warp_size + 1> warps{};  // by the number of active threads
  std::array<std::uint64_t, warp_size> lanes{};      // how often each was active, in a sample of the warps

  void add(const Activity& part) {
    std::ranges::transform(warps, part.warps, warps.begin(), std::plus());
    std::ranges::transform(lanes, part.lanes, lanes.begin(), std::plus());
  }

  bool operator==(const Activity&) const = default;
};

// That of each instruction in a basic block.
struct BlockActivity {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  Activity each;

  bool operator==(const BlockActivity&) const = default;
};

// Adds `part` to `sum`, which is in the order of the code, from instruction `first` on.
inline void add_activity(std::vector<BlockActivity>& sum, const std::vector<BlockActivity>& part, std::uint32_t first) {
  const auto place_of = [](const BlockActivity& block) { return std::pair(block.first, block.last); };
  for (const BlockActivity& block : part) {
    const BlockActivity moved{block.first + first, block.last + first};
    auto known = std::ranges::lower_bound(sum, place_of(moved), {}, place_of);
    if (known == sum.end() || place_of(*known) != place_of(moved)) known = sum.insert(known, moved);
    known->each.add(block.each);
  }
}

}  // namespace lanescope
