#include "core/analysis/counts.hpp"

#include <numeric>

#include "core/binary/instruction.hpp"

namespace lanescope {

namespace {

void add_excess(const Column& taken, const Column& ideal, std::span<const std::uint32_t> instructions, Excess& sum) {
  if (taken.empty() || ideal.empty()) return;
  for (const std::uint32_t i : instructions) {
    if (taken[i] > ideal[i] && ideal[i] > 0) sum = {sum.ideal + ideal[i], sum.extra + taken[i] - ideal[i]};
  }
}

}  // namespace

bool Counts::was_measured(Topic topic) const {
  if (topic == Topic::shared) return measured_[Metric::shared_wavefronts] && measured_[Metric::shared_wavefronts_ideal];
  if (topic == Topic::global) return measured_[Metric::global_sectors] && measured_[Metric::global_sectors_ideal];
  return measured_[Metric::warp_instructions];
}

std::uint64_t Counts::whole(Topic topic) const {
  if (!was_measured(topic)) return 0;
  return std::array{slots(), sums_[Metric::shared_wavefronts], sums_[Metric::global_sectors] + local_sectors(),
                    warp_instructions()}[static_cast<std::size_t>(topic)];
}

std::uint64_t Counts::lost(Topic topic) const {
  if (!was_measured(topic)) return 0;
  return std::array{lost(), excess_wavefronts(), excess_sectors() + local_sectors(),
                    std::uint64_t{0}}[static_cast<std::size_t>(topic)];
}

Branching branching_of(const KernelCounts& counts, std::span<const std::uint32_t> instructions) {
  Branching sum;
  if (!counts.total()[Metric::divergent_branches]) return sum;
  for (const std::uint32_t i : instructions) {
    const Instruction::Flow flow = Instruction(counts.kernel().code.sass[i]).flow();
    if (flow == Instruction::Flow::onward || flow == Instruction::Flow::exit) continue;
    const Counts own = counts.of(i);
    sum.executions += own.warp_instructions();
    // A jump that splits a warp three ways counts twice.
    sum.divergent += std::min(own.warp_instructions(), own[Metric::divergent_branches].value_or(0));
  }
  return sum;
}

std::vector<std::uint32_t> all_instructions(const Kernel& kernel) {
  std::vector<std::uint32_t> all(kernel.code.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

KernelCounts::KernelCounts(const Kernel& kernel) : kernel_(&kernel), total_(of(all_instructions(kernel))) {}

Counts KernelCounts::of(std::span<const std::uint32_t> instructions) const {
  Counts counts;
  for (const ShapeCounts& shape : kernel_->shapes) add(shape.columns, instructions, counts);
  if (kernel_->is_sampled()) {
    Counts extrapolated;
    add(kernel_->extrapolated, instructions, extrapolated);
    counts.extrapolated_lost_ = extrapolated.lost();
    counts.extrapolated_slots_ = extrapolated.slots();
  }
  return counts;
}

Counts KernelCounts::of_shape(std::size_t shape) const {
  Counts counts;
  add(kernel_->shapes[shape].columns, all_instructions(*kernel_), counts);
  return counts;
}

void KernelCounts::add(const Columns& columns, std::span<const std::uint32_t> instructions, Counts& counts) const {
  for (const MetricName& name : metrics) {
    const Column& column = columns[name.metric];
    if (column.empty()) continue;
    counts.measured_[name.metric] = true;
    for (const std::uint32_t instruction : instructions) counts.sums_[name.metric] += column[instruction];
  }

  add_excess(columns[Metric::shared_wavefronts], columns[Metric::shared_wavefronts_ideal], instructions,
             counts.bank_conflicts_);
  add_excess(columns[Metric::global_sectors], columns[Metric::global_sectors_ideal], instructions, counts.scattering_);

  const Column& active = columns[Metric::thread_instructions];
  const Column& working = columns[Metric::predicated_on];
  if (active.empty() || working.empty()) return;
  for (const std::uint32_t i : instructions) {
    // Without its SASS, an instruction gets the benefit of the doubt.
    const std::string& sass = kernel_->code.sass[i];
    if (active[i] > working[i] && (sass.empty() || Instruction(sass).is_blue_harmless()))
      counts.harmless_off_ += active[i] - working[i];
  }
  counts.harmless_off_ = std::min(counts.harmless_off_, counts.predicated_off());
}

}  // namespace lanescope
