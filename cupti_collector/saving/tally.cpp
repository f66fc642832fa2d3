#include "cupti_collector/saving/tally.hpp"

#include <cmath>
#include <utility>

namespace lanescope::collector {
namespace {

void extrapolate(const ShapeSums& sample, std::uint64_t launches, CountsByFunction& sum) {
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

void Tally::add_measured(const LoadedKernel& kernel, ShapeSums counts) {
  const std::scoped_lock lock(mutex_);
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
  const std::scoped_lock lock(mutex_);
  Record& record = record_of(kernel);
  KernelSums& sums = checkpoint_.kernels[record.position];
  sums.add({.shape = shape});
  sums.unmeasured[std::string(reason.words)] += shape.launches;
  if (!reason.by_choice) record.passed_over += shape.launches;
  progress_.launches += shape.launches;
}

void Tally::add_problem(const std::string& problem) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string>& problems = checkpoint_.problems;
  if (!std::ranges::contains(problems, problem)) problems.push_back(problem);
}

void Tally::add_device(const std::string& uuid, const Device& device) {
  const std::scoped_lock lock(mutex_);
  checkpoint_.devices[uuid].device = device;
}

void Tally::note_collected(const std::string& uuid, const PerMetric<bool>& collected) {
  const std::scoped_lock lock(mutex_);
  checkpoint_.devices[uuid].collected = collected;
}

spool::Progress Tally::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Tally::with_checkpoint(const std::function<void(spool::Checkpoint&)>& use) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, record] : records_) {
    CountsByFunction& extrapolated = checkpoint_.kernels[record.position].extrapolated = record.extrapolated;
    extrapolate(record.last_sample, record.passed_over, extrapolated);
  }
  use(checkpoint_);
}

Tally::Record& Tally::record_of(const LoadedKernel& kernel) {
  const std::optional<CubinId> cubin = kernel.was_measured ? kernel.cubin : std::nullopt;
  const auto key = std::tie(cubin, kernel.device, kernel.symbol);
  if (const auto known = records_.find(key); known != records_.end()) return known->second;
  checkpoint_.kernels.push_back({kernel.device, cubin, kernel.symbol, kernel.resources});
  return records_[key] = {checkpoint_.kernels.size() - 1};
}

}  // namespace lanescope::collector
