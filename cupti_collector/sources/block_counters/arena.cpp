#include "cupti_collector/sources/block_counters/arena.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lanescope::collector {
namespace {

constexpr std::uint64_t max_sets = 1024;
constexpr std::uint64_t least_sets = 8;
constexpr std::uint64_t max_bytes_of_sets = 4 << 20;
constexpr std::uint64_t warps_for_each_set = 8;

// So many warps of a launch count their lanes, but at least this share.
constexpr double warps_with_lanes = 256;
constexpr double least_share_with_lanes = 1.0 / 64;

// A level of the log holds about 900 accesses of a new kernel, and never fewer than 60. After 32, the chance is 0.
constexpr int large_level_shift = 17;
constexpr int usual_level_shift = 15;
constexpr int small_level_shift = 13;
constexpr std::uint32_t levels = 32;
constexpr std::uint32_t free_levels_for_all = 16;
constexpr std::uint32_t free_levels_for_sample = 2;

std::uint32_t as_chance(double share) { return share >= 1 ? ~0U : static_cast<std::uint32_t>(std::ldexp(share, 32)); }

void plan_log(ProbeArguments& piece, const CountingPlan& plan, double warps, bool is_new, std::uint64_t room) {
  double expected = 0;  // if nothing loops
  for (const CountingPlan::Stretch& stretch : plan.stretches) expected += warps * stretch.bytes;
  const int affordable = static_cast<int>(std::bit_width(room / (levels + free_levels_for_all))) - 1;
  piece.level_shift = std::clamp(affordable, small_level_shift, is_new ? large_level_shift : usual_level_shift);
  const bool takes_all = is_new && expected <= free_levels_for_all << piece.level_shift;
  piece.free_levels = takes_all ? free_levels_for_all : free_levels_for_sample;
  piece.log_bytes = plan.stretches.empty() ? 0 : (piece.free_levels + levels) << piece.level_shift;
  // A power of two, so that each sample's weight is a whole number.
  piece.first_chance =
      as_chance(std::exp2(std::floor(std::log2((piece.free_levels << piece.level_shift) / std::max(expected, 1.0)))));
}

}  // namespace

bool Arena::open() {
  if (start_ != 0) return true;
  const std::optional<std::uint64_t> address = api_.allocate(bytes);
  if (!address) return false;
  // The probes work with the lower half of addresses, so only one side of a multiple of 4 GiB can be used.
  const std::uint64_t border = (*address + bytes - 1) >> 32 << 32;
  const bool is_split = border > *address;
  const bool takes_upper = !is_split || border - *address < bytes / 2;
  next_ = start_ = base_ = (takes_upper ? std::max(*address, border) : *address) + counter_bytes;
  end_ = takes_upper ? *address + bytes : border;
  return true;
}

std::optional<ProbeArguments> Arena::take(const CountingPlan& plan, const Launch& launch, bool is_new) {
  const std::uint64_t room = (end_ - next_) / shares_;
  const std::uint64_t warps = volume(launch.grid) * ((volume(launch.block) + warp_size - 1) / warp_size);
  const std::uint64_t affordable = std::bit_floor(std::min(room, max_bytes_of_sets) / plan.bytes_of_counters());
  const std::uint64_t least = plan.bytes_of_counters() * least_sets <= 2 * bytes / shares_ ? least_sets : 1;
  const std::uint64_t sets =
      std::min({std::bit_ceil(warps / warps_for_each_set), std::max(affordable, least), max_sets});

  ProbeArguments piece{
      .upper_half = static_cast<std::uint32_t>(next_ >> 32),
      .counters = static_cast<std::uint32_t>(next_),
      .last_set = static_cast<std::uint32_t>(sets - 1),
      .lanes_chance = as_chance(std::max(warps_with_lanes / static_cast<double>(warps), least_share_with_lanes)),
      .log = static_cast<std::uint32_t>(next_ + sets * plan.bytes_of_counters())};
  plan_log(piece, plan, static_cast<double>(warps), is_new, room);
  const std::uint64_t end = next_ + sets * plan.bytes_of_counters() + counter_bytes + piece.log_bytes;
  if (end > end_) return std::nullopt;
  next_ = end;
  ++pieces_;
  return piece;
}

std::optional<Arena::Contents> Arena::read(const CountingPlan& plan, const ProbeArguments& piece) {
  const std::uint64_t base = std::uint64_t{piece.upper_half} << 32;
  const std::size_t set_size = plan.bytes_of_counters() / sizeof(std::uint64_t);
  Contents contents{std::vector<std::uint64_t>(set_size * (piece.last_set + 1) + 1)};  // the log's header follows
  std::vector<std::uint64_t>& numbers = contents.counters;
  if (!api_.read(base + piece.counters, std::as_writable_bytes(std::span(numbers)))) return std::nullopt;
  contents.log.resize(std::min<std::uint64_t>(numbers.back(), piece.log_bytes));
  if (!api_.read(base + piece.log + log_header_bytes, std::as_writable_bytes(std::span(contents.log))))
    return std::nullopt;
  for (std::size_t set = 1; set <= piece.last_set; ++set) {
    for (std::size_t i = 0; i < set_size; ++i) numbers[i] += numbers[set * set_size + i];
  }
  numbers.resize(set_size);
  return contents;
}

bool Arena::take_all_back() {
  // A piece can take two shares, so as many pieces as last time leave half of the arena.
  shares_ = std::max(least_shares, 4 * std::exchange(pieces_, 0));
  return api_.clear(base_, std::exchange(next_, start_) - base_);
}

bool Arena::keep_pieces() {
  const bool leaves_enough = end_ - next_ > (end_ - base_) / 4;
  (leaves_enough ? start_ : next_) = leaves_enough ? next_ : start_;
  return leaves_enough;
}

}  // namespace lanescope::collector
