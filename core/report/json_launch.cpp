#include "core/launch/budget.hpp"
#include "core/launch/occupancy.hpp"
#include "core/report/json_parts.hpp"

namespace lanescope {

Json occupancy_json(const Shape& shape, const Resources& resources, const Device& device) {
  const std::optional<Residency> residency = residency_of(shape, device);
  if (!residency) return {};
  Json grids = Json::array();
  for (const Waves& waves : residency->waves) {
    grids.push_back({{"size", waves.grid.size},
                     {"dynamic_shared_bytes", waves.grid.dynamic_shared_bytes},
                     {"launches", waves.grid.launches},
                     {"blocks_per_sm", waves.blocks_per_sm},
                     {"waves", waves.count},
                     {"last_wave_fill", waves.last_fill}});
  }
  return {{"registers", resources.registers},
          {"static_shared_bytes", resources.static_shared_bytes},
          {"multiprocessors", residency->multiprocessors},
          {"blocks_per_sm", residency->blocks},
          {"warps_per_sm", residency->warps()},
          {"threads_per_sm", residency->threads()},
          {"theoretical", residency->occupancy()},
          {"achieved", residency->achieved_warps ? Json(*residency->achieved_warps / residency->max_warps) : Json()},
          {"limited_by", residency->limited_by},
          {"grids", std::move(grids)}};
}

Json budget_json(const KernelCounts& counts) {
  if (!counts.total().ran()) return {};
  const Budget budget = budget_of(counts);
  const auto& again = budget.reissues;
  const bool has_misses = again && per_launch(counts.kernel(), counter::constant_misses);
  return {{"issued", again ? Json(budget.issued()) : Json()},
          {"executed", budget.executed()},
          {"least", budget.least},
          {"inactive", budget.inactive},
          {"predicated_off", counts.total()[Metric::predicated_on] ? Json(budget.predicated_off) : Json()},
          {"replayed", again ? Json(again->all()) : Json()},
          {"replayed_share", again ? Json(budget.replayed_share()) : Json()},
          {"after_constant_misses", has_misses ? Json(again->after_constant_misses) : Json()},
          {"unexplained", again ? Json(again->unexplained) : Json()}};
}

Json counters_json(const Kernel& kernel) {
  std::uint64_t launches = 0;
  for (const ShapeCounts& counts : kernel.shapes) {
    if (counts.shape.counters.contains(counter::launches)) launches += counts.shape.counters.at(counter::launches);
  }
  if (launches == 0) return {};
  Json out{{counter::launches, launches}};
  for (const char* name : {counter::nanoseconds, counter::issued, counter::executed, counter::constant_misses,
                           counter::shared_bank_conflicts, counter::global_bank_conflicts}) {
    out[name] = or_null(per_launch(kernel, name));
  }
  return out;
}

}  // namespace lanescope
