#include "core/analysis/counts.hpp"

#include <numeric>
#include <ranges>

#include "core/sass/instruction.hpp"

namespace lanescope {

namespace {

void add_excess(const Column& taken, const Column& ideal, std::span<const std::uint32_t> instructions, Excess& sum) {
  if (taken.empty() || ideal.empty()) return;
  for (const std::uint32_t i : instructions) {
    if (taken[i] > ideal[i] && ideal[i] > 0) sum = {sum.ideal + ideal[i], sum.extra + taken[i] - ideal[i]};
  }
}

}  // namespace

Branching branching_of(const KernelCounts& counts, std::span<const std::uint32_t> instructions) {
  Branching sum;
  if (!counts.total()[Metric::divergent_branches]) return sum;
  for (const std::uint32_t i : instructions) {
    const Instruction::Flow flow = Instruction(counts.kernel().code.sass[i]).flow();
    if (flow == Instruction::Flow::onward || flow == Instruction::Flow::exit) continue;
    const Counts own = counts.of(i);
    sum.executions += own.warp_instructions();
    // A branch at which a warp goes three ways counts twice.
    sum.divergent += std::min(own.warp_instructions(), own[Metric::divergent_branches].value_or(0));
  }
  return sum;
}

std::vector<std::uint32_t> all_instructions(const Kernel& kernel) {
  std::vector<std::uint32_t> all(kernel.code.size());
  std::ranges::iota(all, 0U);
  return all;
}

KernelCounts::KernelCounts(const Kernel& kernel)
    : kernel_(&kernel), stalls_(kernel), total_(of(all_instructions(kernel))), routines_(kernel) {}

Counts KernelCounts::of(std::span<const std::uint32_t> instructions) const {
  Counts counts;
  for (const ShapeCounts& shape : kernel_->shapes) add(shape.columns, instructions, counts);
  forget_accesses_without_a_sample(counts);
  counts.samples_of_kernel_ = stalls_.samples();
  for (const std::uint32_t i : instructions.first(stalls_.samples() > 0 ? instructions.size() : 0)) {
    for (const Stall& stall : stalls_.on(i)) counts.samples_.at(std::to_underlying(stall.wait)) += stall.samples;
  }
  if (kernel_->is_extrapolated()) {
    Counts extrapolated;
    add(kernel_->extrapolated, instructions, extrapolated);
    counts.extrapolated_lost_ = extrapolated.lost();
    counts.extrapolated_working_ = extrapolated.working();
    counts.extrapolated_slots_ = extrapolated.slots();
  }
  return counts;
}

Counts KernelCounts::of_shape(std::size_t shape) const {
  Counts counts;
  add(kernel_->shapes[shape].columns, all_instructions(*kernel_), counts);
  return counts;
}

void KernelCounts::add_sampling(const Columns& columns, std::span<const std::uint32_t> instructions, Counts& counts) {
  if (columns.unsampled_threads.empty()) return;
  for (const std::uint32_t i : instructions) {
    const auto at = [&](const Column& column) { return column.empty() ? 0 : column[i]; };
    counts.unsampled_threads_ += columns.unsampled_threads[i];
    if (at(columns[Metric::shared_wavefronts]) > 0) counts.error_of_wavefronts_ += at(columns.sampling_error);
    if (at(columns[Metric::global_sectors]) + at(columns[Metric::local_sectors]) > 0)
      counts.error_of_sectors_ += at(columns.sampling_error);
  }
}

// Every access costs something, so nothing at all means that none was in the sample.
void KernelCounts::forget_accesses_without_a_sample(Counts& counts) {
  const auto of_memory = metrics | std::views::drop(std::to_underlying(Metric::shared_wavefronts));
  const auto has_cost = [&](const MetricName& name) { return counts.sums_[name.metric] > 0; };
  if (counts.unsampled_threads_ == 0 || std::ranges::any_of(of_memory, has_cost)) return;
  for (const MetricName& name : of_memory) counts.measured_[name.metric] = false;
}

void KernelCounts::add(const Columns& columns, std::span<const std::uint32_t> instructions, Counts& counts) const {
  for (const MetricName& name : metrics) {
    const Column& column = columns[name.metric];
    if (column.empty()) continue;
    counts.measured_[name.metric] = true;
    for (const std::uint32_t instruction : instructions) counts.sums_[name.metric] += column[instruction];
  }

  add_sampling(columns, instructions, counts);
  for (const auto& [metric, excess] : std::views::zip(metrics_with_ideal, counts.excesses_))
    add_excess(columns[metric.taken], columns[metric.ideal], instructions, excess);

  const Column& active = columns[Metric::thread_instructions];
  const Column& working = columns[Metric::predicated_on];
  if (active.empty() || working.empty()) return;
  for (const std::uint32_t i : instructions) {
    // Without its SASS, an instruction gets the benefit of the doubt.
    const std::string& sass = kernel_->code.sass[i];
    if (active[i] > working[i] && (sass.empty() || Instruction(sass).is_harmless_to_skip()))
      counts.harmless_off_ += active[i] - working[i];
  }
  counts.harmless_off_ = std::min(counts.harmless_off_, counts.predicated_off());
}

}  // namespace lanescope
