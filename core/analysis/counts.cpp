#include "core/analysis/counts.hpp"

#include <numeric>

#include "core/binary/listing.hpp"

namespace lanescope {

std::optional<std::uint64_t> Counts::operator[](Metric metric) const {
  return measured_[metric] ? std::optional(sums_[metric]) : std::nullopt;
}

KernelCounts::KernelCounts(const Kernel& kernel) : kernel_(&kernel) {
  std::vector<std::uint32_t> all(kernel.code.size());
  std::iota(all.begin(), all.end(), 0);
  total_ = of(all);
}

Counts KernelCounts::of(std::span<const std::uint32_t> instructions) const {
  Counts counts;
  for (const ShapeCounts& shape : kernel_->shapes) {
    for (const MetricName& name : metrics) {
      const Column& column = shape.columns[name.metric];
      if (column.empty()) continue;
      counts.measured_[name.metric] = true;
      for (const std::uint32_t instruction : instructions) counts.sums_[name.metric] += column[instruction];
    }

    const Column& active = shape.columns[Metric::thread_instructions];
    const Column& working = shape.columns[Metric::predicated_on];
    if (active.empty() || working.empty()) continue;
    for (const std::uint32_t i : instructions) {
      // Without its SASS, an instruction gets the benefit of the doubt.
      const std::string& sass = kernel_->code.sass[i];
      if (active[i] > working[i] && (sass.empty() || is_jump(sass))) counts.jumps_not_taken_ += active[i] - working[i];
    }
  }
  counts.jumps_not_taken_ = std::min(counts.jumps_not_taken_, counts.predicated_off());
  return counts;
}

}  // namespace lanescope
