#include "core/analysis/distribution.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <numeric>
#include <ranges>

#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr double nearly_all = 0.95;
constexpr unsigned few_threads = 4;

std::uint64_t sum_of(std::span<const std::uint64_t> numbers) { return std::reduce(numbers.begin(), numbers.end()); }

std::string describe_lanes(std::uint32_t lanes) {
  const int first = std::countr_zero(lanes);
  const int last = std::bit_width(lanes) - 1;
  const int count = std::popcount(lanes);
  if (count == 1) return std::format("lane {}", first);
  if (count == last - first + 1) return std::format("lanes {} {} {}", first, count == 2 ? "and" : "to", last);
  const int step = std::countr_zero(lanes & (lanes - 1)) - first;
  std::uint32_t regular = 0;
  for (unsigned lane = first % step; lane < warp_size; lane += step) regular |= 1U << lane;
  if (lanes != regular || count == 2) return std::format("the same {} lanes", count);
  return step == 2 ? std::format("the {} lanes", first == 0 ? "even" : "odd")
                   : std::format("lanes {}, {}, {} and so on", first, first + step, first + 2 * step);
}

}  // namespace

std::optional<std::string_view> name_of(Pattern pattern) {
  constexpr std::array names{"", "fixed_lanes", "long_tail", "even_spread"};
  return pattern == Pattern::none ? std::nullopt
                                  : std::optional<std::string_view>(names.at(std::to_underlying(pattern)));
}

std::optional<Distribution> Distribution::of(const Kernel& kernel, std::span<const std::uint32_t> instructions) {
  Distribution sum;
  for (const ShapeCounts& counts : kernel.shapes) {
    const std::vector<BlockActivity>& blocks = counts.columns.activity;
    for (const std::uint32_t i : blocks.empty() ? instructions.first(0) : instructions) {
      const auto block = std::ranges::lower_bound(blocks, i, {}, &BlockActivity::last);
      if (block != blocks.end() && block->first <= i) sum.activity_.add(block->each);
    }
  }
  sum.executions_ = sum_of(sum.activity_.warps);
  return sum.executions_ == 0 ? std::nullopt : std::optional(sum);
}

double Distribution::share_with(unsigned least, unsigned most) const {
  return static_cast<double>(sum_of(std::span(activity_.warps).subspan(least, most - least + 1))) /
         static_cast<double>(executions_);
}

// The sample tells the lanes apart, and the histogram says how many are active on average.
std::optional<Distribution::Shares> Distribution::lanes() const {
  const auto sampled = static_cast<double>(sum_of(activity_.lanes));
  if (sampled == 0) return std::nullopt;
  double mean = 0;
  for (unsigned threads = 1; threads <= warp_size; ++threads) mean += threads * share_with(threads, threads);
  Shares shares{};
  std::ranges::transform(activity_.lanes, shares.begin(), [&](std::uint64_t count) {
    return std::min(1.0, mean * static_cast<double>(count) / sampled);
  });
  return shares;
}

Pattern Distribution::pattern() const {
  if (has_only_full_warps()) return Pattern::none;
  if (fixed_lanes() || has_a_ramp_of_lanes()) return Pattern::fixed_lanes;
  return share_with(1, few_threads) >= 0.5 ? Pattern::long_tail : Pattern::even_spread;
}

std::string Distribution::describe() const {
  std::array<unsigned, warp_size + 1> commonest{};
  std::ranges::iota(commonest, 0U);
  std::ranges::stable_sort(commonest, std::greater(), [&](unsigned threads) { return activity_.warps[threads]; });
  const auto share_of = [&](unsigned threads) { return share_with(threads, threads); };
  const auto with = [&](unsigned threads) {
    return std::format("with {} in {}", counted(threads, "thread"), percent(share_of(threads)));
  };
  const unsigned first = commonest[0];
  const unsigned second = commonest[1];
  if (share_of(first) == 1) return std::format("always runs with {}.", counted(first, "thread"));
  if (share_of(first) >= nearly_all) return std::format("runs {} of its executions.", with(first));
  if (share_of(first) + share_of(second) >= nearly_all)
    return std::format("runs {} of its executions, and {}.", with(first), with(second));
  if (share_with(1, few_threads) >= 0.5)
    return std::format("runs with at most {} threads in {} of its executions.", few_threads,
                       percent(share_with(1, few_threads)));
  return std::format("runs with {} to {} threads in most of its executions.", quantile(0.1), quantile(0.9));
}

std::optional<std::string> Distribution::describe_fixed_lanes() const {
  return fixed_lanes().transform(describe_lanes);
}

// The sample alone could be of warps that happen to be alike, so the histogram has to agree.
std::optional<std::uint32_t> Distribution::fixed_lanes() const {
  const auto most = static_cast<double>(std::ranges::max(activity_.lanes));
  std::uint32_t lanes = 0;
  for (const auto [lane, count] : std::views::enumerate(activity_.lanes)) {
    const double share = static_cast<double>(count) / most;
    if (!(share >= nearly_all || share <= 1 - nearly_all)) return std::nullopt;
    if (share >= nearly_all) lanes |= 1U << lane;
  }
  const unsigned threads = std::popcount(lanes);
  return threads < warp_size && share_with(threads, threads) >= nearly_all ? std::optional(lanes) : std::nullopt;
}

// As in a loop whose trip count is the lane's number.
bool Distribution::has_a_ramp_of_lanes() const {
  const auto& lanes = activity_.lanes;
  const bool is_steep = std::ranges::min(lanes) * 2 < std::ranges::max(lanes);
  const auto steps = std::ranges::count_if(lanes | std::views::pairwise,
                                           [](const auto& pair) { return std::get<0>(pair) != std::get<1>(pair); });
  return is_steep && std::cmp_greater_equal(steps, few_threads) &&
         (std::ranges::is_sorted(lanes) || std::ranges::is_sorted(lanes, std::greater()));
}

unsigned Distribution::quantile(double share) const {
  unsigned threads = 1;
  while (threads < warp_size && share_with(0, threads) < share) ++threads;
  return threads;
}

}  // namespace lanescope
