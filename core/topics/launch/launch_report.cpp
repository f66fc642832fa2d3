#include "core/topics/launch/launch_report.hpp"

#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/support/text.hpp"
#include "core/topics/launch/launch_words.hpp"

namespace lanescope {

std::string budget_lines(const KernelCounts& counts) {
  std::string text = std::format("  {}:\n", budget_title);
  for (const BudgetRow& row : budget_rows(counts)) {
    text += std::format("    {:<38} {:>15} {:>7}\n", std::string(2 * row.depth, ' ') + row.label,
                        row.count.value_or("not measured"), row.count ? percent(row.share, 1) : "");
  }
  return text + std::format("    {}\n", join(budget_remarks(counts), "\n    "));
}

std::string occupancy_lines(const Kernel& kernel, const Device& device) {
  std::string text;
  for (const ShapeCounts& counts : kernel.shapes) {
    const std::optional<Residency> residency = residency_of(counts.shape, device);
    if (!residency) continue;
    text +=
        std::format("  In blocks of {}: {}\n    {}\n", describe_size(*counts.shape.block),
                    describe_occupancy(*residency), join(occupancy_remarks(*residency, kernel.resources), "\n    "));
  }
  return text;
}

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
    out[name] = Json(per_launch(kernel, name));
  }
  return out;
}

}  // namespace lanescope
