#include "cupti_collector/sources/block_counters/readout.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/machine_code/cursor.hpp"

namespace lanescope::collector {
namespace {

class CounterTable {
 public:
  explicit CounterTable(std::span<const std::uint64_t> numbers) : numbers_(numbers) {}

  [[nodiscard]] std::span<const std::uint64_t> at(CounterIndex first, std::size_t count = 1) const {
    return numbers_.subspan(first * warp_size, count * warp_size);
  }
  [[nodiscard]] std::uint64_t executions(CounterIndex first, std::size_t count = 1) const {
    return std::ranges::fold_left(at(first, count), std::uint64_t{0}, std::plus());
  }
  [[nodiscard]] std::uint64_t threads(CounterIndex first, std::size_t count = 1) const {
    std::uint64_t sum = 0;
    for (const auto [bucket, executions] : std::views::enumerate(at(first, count)))
      sum += (bucket % warp_size + 1) * executions;
    return sum;
  }

 private:
  std::span<const std::uint64_t> numbers_;
};

// As CUPTI does, this counts an indirect branch as divergent once for each target but the first.
void add_branch(Columns& columns, const CountingPlan::Block& block, const CounterTable& table) {
  const std::uint64_t warps = columns[Metric::warp_instructions][block.last];
  std::uint64_t split = block.may_split ? table.executions(block.active + 1) : 0;
  std::uint64_t divergent = split;
  if (block.targets) {
    divergent += table.threads(*block.targets) - table.executions(*block.targets);
    split += table.executions(*block.targets) - table.at(*block.targets).front();
  }
  columns[Metric::divergent_branches][block.last] = divergent;
  columns[Metric::uniform_branches][block.last] = warps - std::min(warps, split);
}

void add_block(Columns& columns, const CountingPlan& plan, const CountingPlan::Block& block,
               const CounterTable& table) {
  const std::size_t counters = block.may_split ? 2 : 1;
  const std::uint64_t warps = table.executions(block.active, counters);
  if (warps == 0) return;
  const std::uint64_t threads = table.threads(block.active, counters);
  for (const Metric metric : {Metric::warp_instructions, Metric::thread_instructions, Metric::predicated_on,
                              Metric::divergent_branches, Metric::uniform_branches})
    columns[metric].resize(block.last + 1);
  for (std::uint32_t i = block.first; i <= block.last; ++i) {
    const std::optional<CountingPlan::Guard>& guard = plan.guards[i];
    const std::uint64_t counted = guard ? std::min(threads, table.threads(guard->counter, guard->counters)) : threads;
    columns[Metric::warp_instructions][i] = warps;
    columns[Metric::thread_instructions][i] = threads;
    columns[Metric::predicated_on][i] = guard && guard->is_opposite ? threads - counted : counted;
  }
  if (plan.jumps[block.last]) add_branch(columns, block, table);

  Activity& activity = columns.activity.emplace_back(block.first, block.last).each;
  for (const auto [bucket, executions] : std::views::enumerate(table.at(block.active, counters)))
    activity.warps[bucket % warp_size + 1] += executions;
  std::ranges::copy(table.at(block.lanes), activity.lanes.begin());
}

void set(Column& column, std::uint32_t instruction, std::uint64_t count) {
  if (count == 0) return;
  column.resize(std::max<std::size_t>(column.size(), instruction + 1));
  column[instruction] = count;
}

template <typename Number>
double main_cost(const PerMetric<Number>& costs) {
  return costs[Metric::shared_wavefronts] + costs[Metric::global_sectors] + costs[Metric::local_sectors];
}

}  // namespace

void Readout::Sampled::add(double weight, const Costs& costs, std::uint32_t sample_threads) {
  for (const auto [sum, cost] : std::views::zip(weighted_costs.values, costs.values)) sum += weight * cost;
  threads += sample_threads;
  weighted_threads += weight * sample_threads;
  cost_by_cost += weight * weight * main_cost(costs) * main_cost(costs);
  cost_by_threads += weight * weight * main_cost(costs) * sample_threads;
  threads_by_threads += weight * weight * sample_threads * sample_threads;
}

// From how far each sample's cost lies from what the mean cost per thread gives.
double Readout::Sampled::error_of_weighted_cost() const {
  constexpr double rounding = 1e-12;
  const double mean = main_cost(weighted_costs) / weighted_threads;
  const double variance = cost_by_cost - 2 * mean * cost_by_threads + mean * mean * threads_by_threads;
  return variance > rounding * cost_by_cost ? std::sqrt(variance) : 0;
}

Columns Readout::columns(const CountingPlan& plan, std::span<const std::uint64_t> counters, std::string_view log) {
  Columns columns;
  for (const CountingPlan::Block& block : plan.blocks) add_block(columns, plan, block, CounterTable(counters));
  add_accesses(columns, plan, read_log(plan, log));
  sampled_bytes_ += log.size();
  return columns;
}

Readout::ByInstruction Readout::read_log(const CountingPlan& plan, std::string_view log) {
  ByInstruction samples;
  for (Cursor in(log); in.position() + sizeof(SampleHeader) <= log.size();) {
    const auto header = in.fixed<SampleHeader>();
    if (header.threshold == 0) break;  // this one and all later ones did not fit
    const double weight = std::round(0x1p32 / header.threshold);
    Row other{};
    Costs costs;
    for (const auto& [instruction, access] : plan.stretches.at(header.stretch).steps) {
      const auto addresses = in.fixed<Row>();
      if (access.space == Access::Space::generic) other = in.fixed<Row>();
      add_costs(costs, access, addresses, other);
      other = addresses;
      if (!access.is_source_of_copy())
        samples[instruction].add(weight, std::exchange(costs, {}), warp_size - std::ranges::count(addresses, 0U));
    }
  }
  return samples;
}

// The threads of each instruction are known exactly, so the sample only has to tell the cost per thread. Where that
// is always the same, the estimate is exact.
void Readout::add_accesses(Columns& columns, const CountingPlan& plan, const ByInstruction& samples) {
  const Column& working = columns[Metric::predicated_on];
  for (const CountingPlan::Stretch& stretch : plan.stretches) {
    for (const auto& [instruction, access] : stretch.steps) {
      if (instruction >= working.size() || access.is_source_of_copy()) continue;
      const auto own = samples.find(instruction);
      const std::uint64_t sampled = own == samples.end() ? 0 : std::min(own->second.threads, working[instruction]);
      set(columns.unsampled_threads, instruction, working[instruction] - sampled);
      if (sampled > 0) latest_[instruction] = own->second;
      const auto known = latest_.find(instruction);
      if (known == latest_.end()) continue;
      const double scale = static_cast<double>(working[instruction]) / known->second.weighted_threads;
      if (sampled < working[instruction])
        set(columns.sampling_error, instruction, std::llround(known->second.error_of_weighted_cost() * scale));
      for (const MetricName& name : metrics)
        set(columns[name.metric], instruction, std::llround(known->second.weighted_costs[name.metric] * scale));
    }
  }
}

}  // namespace lanescope::collector
