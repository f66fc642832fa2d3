#include "cupti_collector/sources/block_counters/access_costs.hpp"

#include <algorithm>
#include <bit>

namespace lanescope::collector {
namespace {

using Lanes = std::uint32_t;  // a bit for each

constexpr std::uint32_t word_bytes = 4;
constexpr std::uint32_t sector_bytes = 32;
constexpr std::uint32_t line_bytes = 128;  // also what shared memory serves at once

constexpr Lanes lanes_from(unsigned first, unsigned count) {
  return static_cast<Lanes>((std::uint64_t{1} << count) - 1) << first;
}

// `visit` gets the number of each.
void for_each_lane(Lanes lanes, auto visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// The first of each group whose addresses lie in the same piece of that many bytes.
Lanes distinct(const Row& addresses, Lanes lanes, std::uint32_t bytes) {
  constexpr unsigned slot_bits = 7;
  std::array<std::uint32_t, 1 << slot_bits> seen{};
  Lanes first = 0;
  for_each_lane(lanes, [&](int lane) {
    const std::uint32_t piece = (addresses[lane] & ~(bytes - 1)) | 1;
    std::uint32_t slot = piece * 0x9e3779b9 >> (32 - slot_bits);
    while (seen[slot] != 0 && seen[slot] != piece) slot = (slot + 1) % seen.size();
    if (std::exchange(seen[slot], piece) == 0) first |= 1U << lane;
  });
  return first;
}

std::uint32_t pieces(const Row& addresses, Lanes lanes, std::uint32_t bytes) {
  return std::popcount(distinct(addresses, lanes, bytes));
}

std::uint32_t pieces_for(Lanes lanes, std::uint32_t bytes_each, std::uint32_t piece_bytes) {
  return (std::popcount(lanes) * bytes_each + piece_bytes - 1) / piece_bytes;
}

// The most threads that go to one bank.
std::uint32_t conflicts(const Row& addresses, Lanes lanes, std::uint32_t width) {
  std::array<std::uint8_t, line_bytes / word_bytes> by_bank{};
  std::uint8_t most = 0;
  for_each_lane(lanes, [&](int lane) { most = std::max(most, ++by_bank[addresses[lane] % line_bytes / width]); });
  return most;
}

// Whether each thread has the address of the one whose number differs in this bit.
bool go_in_pairs(const Row& addresses, Lanes lanes, unsigned bit) {
  bool all = true;
  for_each_lane(lanes, [&](int lane) {
    all = all && ((lanes >> (lane ^ bit) & 1) == 0 || addresses[lane] == addresses[lane ^ bit]);
  });
  return all;
}

// A wide access is served for half or a quarter of the warp at a time.
std::uint32_t wavefronts(const Access& access, const Row& addresses, Lanes lanes) {
  using enum Access::Kind;
  const std::uint32_t width = std::max(access.bytes, word_bytes);
  const unsigned part = line_bytes / width;
  const bool shares_words = access.kind == load || access.kind == store || access.kind == matrix;
  const auto serve = [&](unsigned first, unsigned count) {
    const Lanes some = lanes & lanes_from(first, count);
    return conflicts(addresses, shares_words ? distinct(addresses, some, width) : some, width);
  };
  if (part == warp_size) return serve(0, warp_size);
  const bool may_join = access.kind == load && (go_in_pairs(addresses, lanes, 1) || go_in_pairs(addresses, lanes, 2));
  std::uint32_t sum = 0;
  for (unsigned first = 0; first < warp_size; first += 2 * part)
    sum += may_join && serve(first, 2 * part) == 1 ? 1 : serve(first, part) + serve(first + part, part);
  return sum;
}

// The data arrives a line at a time.
std::uint32_t wavefronts_of_direct_copy(const Access& access, const Row& targets, Lanes lanes, const Row& sources) {
  std::uint32_t sum = 0;
  for_each_lane(distinct(sources, lanes, line_bytes), [&](int first) {
    Lanes of_line = 0;
    for_each_lane(lanes, [&](int lane) { of_line |= Lanes{(sources[lane] ^ sources[first]) < line_bytes} << lane; });
    sum += conflicts(targets, distinct(targets, of_line, access.bytes), access.bytes);
  });
  return sum;
}

void add_shared_costs(Costs& costs, const Access& access, const Row& addresses, Lanes lanes, const Row& sources) {
  const bool is_direct = access.kind == Access::Kind::direct_copy;
  const std::uint32_t taken =
      is_direct ? wavefronts_of_direct_copy(access, addresses, lanes, sources) : wavefronts(access, addresses, lanes);
  const std::uint32_t least =
      pieces_for(is_direct ? distinct(addresses, lanes, access.bytes) : lanes, access.bytes, line_bytes);
  const std::uint32_t passes = access.kind == Access::Kind::compare_and_swap ? 2 : 1;
  costs[Metric::shared_wavefronts] += passes * taken;
  costs[Metric::shared_wavefronts_ideal] += passes * std::min(taken, least);
}

void add_global_costs(Costs& costs, const Access& access, const Row& addresses, Lanes lanes) {
  const Lanes sectors = distinct(addresses, lanes, sector_bytes);
  if (access.kind == Access::Kind::direct_copy) lanes = distinct(addresses, lanes, access.bytes);
  costs[Metric::global_sectors] += std::popcount(sectors);
  costs[Metric::global_sectors_ideal] +=
      std::min<std::uint32_t>(std::popcount(sectors), pieces_for(lanes, access.bytes, sector_bytes));
  costs[Metric::global_tags] += pieces(addresses, sectors, line_bytes);
}

// The words of a warp's threads lie side by side, so a sector holds one word of eight of them.
void add_local_costs(Costs& costs, const Access& access, const Row& addresses, Lanes lanes) {
  constexpr unsigned part = sector_bytes / word_bytes;
  const std::uint32_t width = std::max(access.bytes, word_bytes);
  for (unsigned first = 0; first < warp_size; first += part)
    costs[Metric::local_sectors] += pieces(addresses, lanes & lanes_from(first, part), width) * (width / word_bytes);
}

}  // namespace

void add_costs(Costs& costs, const Access& access, const Row& addresses, const Row& other) {
  using enum Access::Space;
  std::array<Lanes, 3> by_space{};
  for (unsigned lane = 0; lane < access.threads; ++lane) {
    const std::size_t space =
        access.space == generic ? other[lane] % by_space.size() : std::to_underlying(access.space);
    by_space[space] |= (addresses[lane] & 1) << lane;
  }
  if (const Lanes lanes = by_space[std::to_underlying(global)]; lanes != 0)
    add_global_costs(costs, access, addresses, lanes);
  if (const Lanes lanes = by_space[std::to_underlying(shared)]; lanes != 0)
    add_shared_costs(costs, access, addresses, lanes, other);
  if (const Lanes lanes = by_space[std::to_underlying(local)]; lanes != 0)
    add_local_costs(costs, access, addresses, lanes);
}

}  // namespace lanescope::collector
