#include "cupti_collector/measuring/tally.hpp"

#include <cmath>
#include <utility>

namespace lanescope::collector {
namespace {

void extrapolate(const spool::ShapeCounts& sample, std::uint64_t launches, spool::CountsByFunction& sum) {
  if (launches == 0) return;
  for (const auto& [function, columns] : sample.functions) {
    const double weight = static_cast<double>(launches) / static_cast<double>(sample.shape.launches);
    Columns weighted;
    for (const Metric metric : {Metric::warp_instructions, Metric::thread_instructions, Metric::predicated_on}) {
      for (const std::uint64_t count : columns[metric]) {
        weighted[metric].push_back(std::llround(static_cast<double>(count) * weight));
      }
    }
    add_columns(sum[function], weighted);
  }
}

}  // namespace

void Tally::add_measured(const LoadedKernel& kernel, spool::ShapeCounts counts) {
  counts.shape.measured_launches = counts.shape.launches;
  progress_.launches += counts.shape.launches;
  progress_.measured += counts.shape.launches;
  Record& record = record_of(kernel);
  checkpoint_.kernels[record.position].add(counts);

  if (const auto early = records_.find(Key(std::nullopt, kernel.device, kernel.symbol)); early != records_.end()) {
    record.passed_over += std::exchange(early->second.passed_over, 0);  // from before its first sample
  }
  extrapolate(counts, std::exchange(record.passed_over, 0), record.extrapolated);
  record.last_sample = std::move(counts);
}

void Tally::add_unmeasured(const LoadedKernel& kernel, const Shape& shape, const Reason& reason) {
  Record& record = record_of(kernel);
  spool::Kernel& sums = checkpoint_.kernels[record.position];
  sums.add({.shape = shape});
  sums.unmeasured[std::string(reason.words)] += shape.launches;
  if (!reason.by_choice) record.passed_over += shape.launches;
  progress_.launches += shape.launches;
}

void Tally::add_problem(const std::string& problem) {
  std::vector<std::string>& problems = checkpoint_.problems;
  if (std::ranges::find(problems, problem) == problems.end()) problems.push_back(problem);
}

spool::Checkpoint& Tally::checkpoint() {
  for (const auto& [key, record] : records_) {
    spool::CountsByFunction& extrapolated = checkpoint_.kernels[record.position].extrapolated = record.extrapolated;
    extrapolate(record.last_sample, record.passed_over, extrapolated);
  }
  return checkpoint_;
}

Tally::Record& Tally::record_of(const LoadedKernel& kernel) {
  const std::optional<CubinId> cubin = kernel.was_measured ? kernel.cubin : std::nullopt;
  const auto key = std::tie(cubin, kernel.device, kernel.symbol);
  if (const auto known = records_.find(key); known != records_.end()) return known->second;
  checkpoint_.kernels.push_back({kernel.device, cubin, kernel.symbol, kernel.resources});
  return records_[key] = {checkpoint_.kernels.size() - 1};
}

}  // namespace lanescope::collector
