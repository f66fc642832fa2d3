#include "cupti_collector/saving/tally.hpp"

#include <ranges>
#include <utility>

namespace lanescope::collector {

void Tally::add_measured(const LoadedKernel& kernel, const LaunchGroup& launches, const CountsByFunction& counts) {
  const std::scoped_lock lock(mutex_);
  ShapeSums sums{launches.shape, counts};
  sums.shape.measured_launches = sums.shape.launches;
  progress_.launches += sums.shape.launches;
  progress_.measured += sums.shape.launches;
  Record& record = record_of(kernel);
  checkpoint_.kernels[record.position].add(sums);
  Engines& engines = checkpoint_.kernels[record.position].engines;
  if (!counts.begin()->second.activity.empty()) {
    engines.by_blocks += sums.shape.launches;
    checkpoint_.devices[kernel.device].collected.values.fill(true);
  } else if (!kernel.why_not_rewritten.empty()) {
    engines.left_to_cupti[kernel.why_not_rewritten] += sums.shape.launches;
  }

  // Until its first sample, a kernel's cubin is not known.
  if (const auto early = records_.find(Key(std::nullopt, kernel.device, kernel.symbol)); early != records_.end()) {
    record.extrapolation.take_over(early->second.extrapolation);
    for (const auto& [size_class, count] : std::exchange(early->second.wanted, {})) record.wanted[size_class] += count;
  }
  record.wanted[launches.size_class()] += launches.shape.launches;
  record.extrapolation.add_sample(launches, counts);
}

void Tally::add_unmeasured(const LoadedKernel& kernel, const LaunchGroup& launches, const Reason& reason) {
  const std::scoped_lock lock(mutex_);
  Record& record = record_of(kernel);
  KernelSums& sums = checkpoint_.kernels[record.position];
  sums.add({.shape = launches.shape});
  std::string words(reason.words);
  if (&reason == &reasons::not_rewritten) words += kernel.why_not_rewritten;
  sums.unmeasured[words] += launches.shape.launches;
  if (!reason.by_choice && !hides_the_cost(reason.words)) {
    record.extrapolation.pass_over(launches);
    record.wanted[launches.size_class()] += launches.shape.launches;
  }
  progress_.launches += launches.shape.launches;
}

void Tally::with_times(const std::function<void(TimeTally&)>& use) {
  const std::scoped_lock lock(mutex_);
  use(times_);
}

void Tally::add_unread(const Launch& launch) {
  const std::scoped_lock lock(mutex_);
  entry_for_block(unread_[launch.kernel], launch.block).shape.add_launches(launch.alone().shape);
  unread_state_ = Unread::changed;
}

void Tally::forget_unread(const KernelPointer& kernel) {
  const std::scoped_lock lock(mutex_);
  unread_.erase(kernel);
}

void Tally::add_lost(const KernelPointer& kernel, const LaunchGroup& launches, const Reason& reason) {
  forget_unread(kernel);
  add_unmeasured(*kernel, launches, reason);
  note_lost_counts();
}

bool Tally::has_long_running_launches() {
  const std::scoped_lock lock(mutex_);
  if (unread_.empty() || unread_state_ == Unread::listed) return false;
  return std::exchange(unread_state_, Unread::unchanged) == Unread::unchanged;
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
    KernelSums& sums = checkpoint_.kernels[record.position];
    auto [counts, uncertainty] = record.extrapolation.estimate();
    sums.extrapolated = std::move(counts);
    sums.uncertainty = uncertainty.transform([](double slots) { return static_cast<std::uint64_t>(slots); });
  }
  add_times_to_checkpoint();
  for (const auto& [kernel, shapes] : unread_) {
    KernelSums& sums =
        checkpoint_.kernels.emplace_back(kernel->device, std::nullopt, kernel->symbol, kernel->resources, shapes);
    for (const ShapeSums& each : shapes)
      sums.unmeasured[std::string(reasons::still_running.words)] += each.shape.launches;
  }
  unread_state_ = Unread::listed;
  const auto restore = [&](auto* /*unused*/) { checkpoint_.kernels.resize(records_.size()); };
  const std::unique_ptr<Tally, decltype(restore)> even_after_an_exception(this, restore);
  use(checkpoint_);
}

void Tally::add_times_to_checkpoint() {
  std::map<std::optional<CubinId>, std::map<std::string, double>> callers;
  for (const KernelSums& kernel : checkpoint_.kernels) {
    for (const auto& [function, executed] : warp_instructions_of(kernel)) callers[kernel.cubin][function] += executed;
  }
  for (const Record& record : records_ | std::views::values) {
    KernelSums& kernel = checkpoint_.kernels[record.position];
    times_.fill(kernel, record.wanted, callers[kernel.cubin]);
  }
}

Tally::Record& Tally::record_of(const LoadedKernel& kernel) {
  const std::optional<CubinId> cubin = kernel.was_measured ? kernel.cubin : std::nullopt;
  const auto key = std::tie(cubin, kernel.device, kernel.symbol);
  if (const auto known = records_.find(key); known != records_.end()) return known->second;
  checkpoint_.kernels.push_back({kernel.device, cubin, kernel.symbol, kernel.resources});
  return records_[key] = {checkpoint_.kernels.size() - 1};
}

}  // namespace lanescope::collector
