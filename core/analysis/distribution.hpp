// How the active threads of some instructions are distributed, over the executions and over the lanes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/model/profile.hpp"

namespace lanescope {

// What a distribution says about the way in which threads go idle.
enum class Pattern : std::uint8_t {
  none,
  fixed_lanes,  // the lane decides, and not the data
  long_tail,    // most of the time, a few threads are left
  even_spread,
};

std::optional<std::string_view> name_of(Pattern pattern);

class Distribution {
 public:
  using Shares = std::array<double, warp_size>;

  // None if they did not run in a launch that was counted by basic block.
  static std::optional<Distribution> of(const Kernel& kernel, std::span<const std::uint32_t> instructions);

  // Warp executions, by their number of active threads.
  [[nodiscard]] const auto& histogram() const { return activity_.warps; }
  [[nodiscard]] double share_with(unsigned least, unsigned most) const;
  [[nodiscard]] bool has_only_full_warps() const { return share_with(warp_size, warp_size) == 1; }
  // In which share of the executions each lane was active. None if no warp of the sample came here.
  [[nodiscard]] std::optional<Shares> lanes() const;
  [[nodiscard]] Pattern pattern() const;

  // The rest of a sentence: "always runs with 16 threads."
  [[nodiscard]] std::string describe() const;
  // "the odd lanes", if it is always the same ones.
  [[nodiscard]] std::optional<std::string> describe_fixed_lanes() const;

 private:
  [[nodiscard]] std::optional<std::uint32_t> fixed_lanes() const;
  [[nodiscard]] bool has_a_ramp_of_lanes() const;
  [[nodiscard]] unsigned quantile(double share) const;

  Activity activity_;
  std::uint64_t executions_ = 0;
};

}  // namespace lanescope
