#include "core/topics/launch/launch_words.hpp"

#include <cmath>
#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr int schedulers_per_sm = 4;  // on every GPU that has SASS metrics
constexpr std::size_t max_grids_told = 3;

std::string memory_remark(const KernelCounts& counts) {
  const Counts& total = counts.total();
  const auto excess = [&](const WithIdeal& metric) -> std::string {
    if (!total[metric.taken] || !total[metric.ideal]) return "not measured";
    return describe_average(Counts::ratio(total.excess(metric.taken).extra, counts.kernel().measured_launches()));
  };
  return std::format(
      "Not in this table, because L1 repeats them without issuing the instruction again: excess wavefronts {}, "
      "excess sectors {}.",
      excess({Metric::shared_wavefronts, Metric::shared_wavefronts_ideal}),
      excess({Metric::global_sectors, Metric::global_sectors_ideal}));
}

std::string conflicts_remark(const Kernel& kernel) {
  const auto each = [&](const char* name) {
    const std::optional<double> count = per_launch(kernel, name);
    return count ? describe_average(*count) : "not measured";
  };
  return std::format(
      "Bank conflicts as L1 counts them, including those with other memory traffic: shared {}, global {}.",
      each(counter::shared_bank_conflicts), each(counter::global_bank_conflicts));
}

std::string describe_limits(const Residency& residency) {
  const std::map<std::string, std::string> names{{"registers", "registers"},
                                                 {"shared_memory", "shared memory"},
                                                 {"warps", "the warps of an SM"},
                                                 {"blocks", "the blocks of an SM"}};
  std::vector<std::string> limits;
  for (const std::string& limit : residency.limited_by) {
    if (names.contains(limit)) limits.push_back(names.at(limit));
  }
  return limits.empty() ? "barriers" : join(limits, " and ");
}

std::string waves_remark(const Waves& waves, const Residency& residency) {
  const std::uint64_t blocks = volume(waves.grid.size);
  const std::string grid =
      "A grid of " + counted(blocks, "block") +
      (waves.blocks_per_sm == residency.blocks ? "" : std::format(", {} to an SM,", waves.blocks_per_sm));
  if (std::cmp_less(blocks, residency.multiprocessors)) {
    return std::format("{} leaves {} of {} SMs idle, and fills {} of one wave.", grid,
                       residency.multiprocessors - blocks, residency.multiprocessors, percent(waves.last_fill));
  }
  if (waves.count <= 1) return std::format("{} fills {} of one wave.", grid, percent(waves.last_fill));
  return std::format("{} makes {:.2f} waves; the last is {} full.", grid, waves.count, percent(waves.last_fill));
}

std::string issuing_remark(const Residency& residency) {
  std::string most = std::format(
      "In each cycle, at most {} of an SM's resident warps issue an instruction. The others are there to hide latency.",
      schedulers_per_sm);
  if (!residency.achieved_warps || !residency.issuing_warps) return most;
  return std::format("{} On average {:.1f} were resident ({} achieved occupancy) and {:.2f} issued.", most,
                     *residency.achieved_warps, percent(*residency.achieved_warps / residency.max_warps, 1),
                     *residency.issuing_warps);
}

}  // namespace

std::vector<BudgetRow> budget_rows(const KernelCounts& counts) {
  using enum BudgetRow::Part;
  const Budget budget = budget_of(counts);
  const int top = budget.reissues ? 1 : 0;
  std::vector<BudgetRow> rows;
  const auto add = [&](int depth, BudgetRow::Part part, const char* label, std::uint64_t count, bool is_known = true) {
    rows.push_back({depth, part, label, is_known ? std::optional(grouped(count)) : std::nullopt,
                    Counts::ratio(count, budget.reissues ? budget.issued() : budget.executed())});
  };
  if (budget.reissues) add(0, sum, "Issued", budget.issued());
  add(top, sum, "Executed", budget.executed());
  add(top + 1, least, "The least that this work needs", budget.least);
  add(top + 1, predicated_off, "Cost of predicated-off threads", budget.predicated_off,
      counts.total()[Metric::predicated_on].has_value());
  add(top + 1, inactive, "Cost of inactive threads", budget.inactive);
  if (!budget.reissues) return rows;
  add(1, reissued, "Issued again (replayed)", budget.reissues->all());
  add(2, reissued, "Once for each constant cache miss", budget.reissues->after_constant_misses,
      per_launch(counts.kernel(), counter::constant_misses).has_value());
  add(2, reissued, "Unexplained", budget.reissues->unexplained);
  return rows;
}

std::vector<std::string> budget_remarks(const KernelCounts& counts) {
  const std::optional<double> nanoseconds = per_launch(counts.kernel(), counter::nanoseconds);
  if (!nanoseconds)
    return {memory_remark(counts), "Issued instructions were not measured: they need record --counters."};
  std::vector<std::string> remarks{
      std::format("A launch takes {} when it is not being measured.", describe_time(*nanoseconds * 1e-9)),
      memory_remark(counts), conflicts_remark(counts.kernel())};
  if (const double ratio = budget_of(counts).against_first_run; std::abs(ratio - 1) > 0.01) {
    remarks.push_back(
        std::format("The launches with counters executed {:.2f} times the instructions of those in the first run. "
                    "The table divides them in the first run's proportions.",
                    ratio));
  }
  return remarks;
}

std::string describe_occupancy(const Residency& residency) {
  const std::string occupancy = percent(residency.occupancy()) + " occupancy";
  return residency.warps() == residency.max_warps ? occupancy
                                                  : occupancy + ", limited by " + describe_limits(residency);
}

std::vector<std::string> occupancy_remarks(const Residency& residency, const Resources& resources) {
  const auto on_gpu = [&](int each) { return grouped(static_cast<std::uint64_t>(each) * residency.multiprocessors); };
  std::vector<std::string> remarks{
      std::format("With {} a thread and {} a block, an SM holds {}, {} of {} warps, {} threads.",
                  counted(resources.registers, "register"),
                  counted(what_ifs(residency, resources).back().launched, "shared byte"),
                  counted(residency.blocks, "block"), residency.warps(), residency.max_warps,
                  grouped(residency.threads())),
      std::format("The GPU's {} SMs hold {} blocks, {} warps, {} threads.", residency.multiprocessors,
                  on_gpu(residency.blocks), on_gpu(residency.warps()), on_gpu(residency.threads()))};
  for (const Waves& waves : std::span(residency.waves).first(std::min(max_grids_told, residency.waves.size())))
    remarks.push_back(waves_remark(waves, residency));
  remarks.push_back(issuing_remark(residency));
  return remarks;
}

}  // namespace lanescope
