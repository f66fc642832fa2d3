#include "core/topics/launch/occupancy.hpp"

#include "core/analysis/counts.hpp"
#include "core/analysis/hardware_counters.hpp"

namespace lanescope {
namespace {

std::vector<Waves> waves_of(const Shape& shape, int multiprocessors) {
  std::vector<Waves> all;
  for (const Grid& grid : shape.grids) {
    const bool is_as_first = grid.dynamic_shared_bytes == shape.grids.front().dynamic_shared_bytes;
    const int blocks = is_as_first ? shape.occupancy->blocks
                                   : blocks_at(shape.occupancy->by_dynamic_shared_bytes, grid.dynamic_shared_bytes);
    const std::uint64_t size = volume(grid.size);
    if (blocks <= 0 || size == 0) continue;
    const auto wave = static_cast<std::uint64_t>(blocks) * multiprocessors;
    all.push_back({grid, blocks, Counts::ratio(size, wave), Counts::ratio((size - 1) % wave + 1, wave)});
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Waves& waves) { return volume(waves.grid.size) * waves.grid.launches; });
  return all;
}

}  // namespace

int blocks_at(const Occupancy::Steps& steps, std::int64_t value) {
  const auto step = std::ranges::find_if(steps, [&](const auto& each) { return each.first >= value; });
  return step == steps.end() ? 0 : step->second;
}

std::optional<Residency> residency_of(const Shape& shape, const Device& device) {
  const auto limit = [&](const char* name) { return device.limits.contains(name) ? device.limits.at(name) : 0; };
  if (!shape.occupancy || !shape.block || shape.grids.empty()) return std::nullopt;
  Residency residency{&shape, static_cast<int>(volume(*shape.block)), shape.occupancy->blocks,
                      limit("threads_per_sm") / static_cast<int>(warp_size), limit("multiprocessors")};
  if (residency.max_warps <= 0 || residency.multiprocessors <= 0) return std::nullopt;
  for (const auto& [resource, blocks] : shape.occupancy->limits) {
    if (blocks == residency.blocks) residency.limited_by.push_back(resource);
  }
  residency.waves = waves_of(shape, residency.multiprocessors);
  residency.achieved_warps = ratio_of(shape.counters, counter::resident_warp_cycles, counter::active_cycles);
  residency.issuing_warps = ratio_of(shape.counters, counter::issued, counter::active_cycles);
  return residency;
}

std::optional<WhatIf::Step> WhatIf::nearest_gain(int warps) const {
  std::optional<Step> nearest;
  for (const Step& step : steps) {
    if (step.warps > warps && (!nearest || std::abs(step.up_to - launched) < std::abs(nearest->up_to - launched)))
      nearest = step;
  }
  return nearest;
}

std::array<WhatIf, 3> what_ifs(const Residency& residency, const Resources& resources) {
  const Occupancy& tables = *residency.shape->occupancy;
  const int fixed_bytes = resources.static_shared_bytes;
  WhatIf sizes{"Threads in a block", residency.block_threads};
  WhatIf registers{"Registers of a thread", resources.registers};
  WhatIf shared{"Shared bytes of a block",
                fixed_bytes + static_cast<int>(residency.shape->grids.front().dynamic_shared_bytes)};
  for (int threads = warp_size; threads <= max_block_threads; threads += warp_size) {
    sizes.steps.push_back({threads, Residency::warps_in(blocks_at(tables.by_block_size, threads), threads)});
  }
  for (const auto& [up_to, blocks] : tables.by_registers)
    registers.steps.push_back({up_to, Residency::warps_in(blocks, residency.block_threads)});
  // The first recordings have only the table that starts at the static bytes.
  const bool has_all = !tables.by_shared_bytes.empty();
  for (const auto& [up_to, blocks] : has_all ? tables.by_shared_bytes : tables.by_dynamic_shared_bytes) {
    shared.steps.push_back({up_to + (has_all ? 0 : fixed_bytes), Residency::warps_in(blocks, residency.block_threads)});
  }
  shared.from = has_all ? 0 : fixed_bytes;
  return {sizes, registers, shared};
}

}  // namespace lanescope
