#include "core/findings/gain_words.hpp"

#include <format>

namespace lanescope {
namespace {

// It follows "the kernel".
std::string_view describe(Bound bound) {
  return std::array{"takes as long as its warps' chains of dependent instructions",
                    "is bound by how fast it can issue arithmetic", "is bound by the L1 cache and shared memory",
                    "is bound by the bandwidth of memory", "spends its time on something else"}
      .at(std::to_underlying(bound));
}

}  // namespace

std::string describe_speed_up(double factor) {
  return std::format("{:.{}f}", factor, factor >= 9.95 ? 0 : factor > 0.8 && factor < 1.2 ? 2 : 1);
}

std::string describe(const Gain& gain, const KernelTime& time) {
  if (gain.is_none()) return std::format("A fix would gain nothing, as the kernel {}.", describe(gain.bound));
  const std::string speed_up = std::format("{} times as fast ({} to {})", describe_speed_up(gain.expected),
                                           describe_speed_up(gain.low), describe_speed_up(gain.high));
  if (!gain.is_worth_it())
    return std::format("A fix would make the kernel only {}, as it {}.", speed_up, describe(gain.bound));
  return std::format("A fix should make the kernel {}, which saves {}.", speed_up,
                     time.describe(time.total * (1 - 1 / gain.expected)));
}

std::string warning_about(const Gain& gain) {
  if (!gain.if_scattered || !gain.is_worth_it()) return {};
  return std::format(
      " Move the data itself: if the threads reach it through a sorted index, accesses that are coalesced now scatter, "
      "and the speed-up falls to {}.",
      describe_speed_up(*gain.if_scattered));
}

}  // namespace lanescope
