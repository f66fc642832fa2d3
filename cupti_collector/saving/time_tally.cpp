#include "cupti_collector/saving/time_tally.hpp"

#include <cmath>
#include <ranges>

namespace lanescope::collector {
namespace {

constexpr std::uint64_t fewest_samples_for_a_share = 30;
// With these, a line's share is right to about two points.
constexpr std::uint64_t enough_samples = 500;

std::uint64_t samples_in(const Columns& columns) {
  std::uint64_t sum = 0;
  for (const SparseColumn& column : columns.stalls | std::views::values)
    sum = std::ranges::fold_left(column | std::views::values, sum, std::plus());
  return sum;
}

std::uint64_t samples_in(const CountsByFunction& functions) {
  std::uint64_t sum = 0;
  for (const Columns& columns : functions | std::views::values) sum += samples_in(columns);
  return sum;
}

}  // namespace

std::map<std::string, double> warp_instructions_of(const KernelSums& kernel) {
  std::map<std::string, double> executed;
  for (const ShapeSums& shape : kernel.shapes) {
    for (const auto& [function, columns] : shape.functions)
      executed[function] += std::ranges::fold_left(columns[Metric::warp_instructions], 0.0, std::plus());
  }
  return executed;
}

void TimeTally::add_duration(const Launch& launch, Seconds time, bool is_of_a_copy) {
  const LoadedKernel& kernel = *launch.kernel;
  durations_[{kernel.device, {kernel.cubin, kernel.symbol}}].add(launch.size_class(), time, is_of_a_copy);
}

void TimeTally::add_copy(const LoadedKernel& kernel) {
  copies_.try_emplace(kernel.copy.cubin, Copy{{kernel.cubin, kernel.symbol}, kernel.copy.origins});
}

void TimeTally::add_samples(const SamplesByCubin& samples, const Sampling& sampling) {
  sampling_ = sampling;
  for (const auto& [cubin, functions] : samples) {
    const auto copy = copies_.find(cubin);
    if (copy == copies_.end()) {
      add_columns(plain_samples_[cubin], functions);
    } else if (const auto own = functions.find(copy->second.original.second); own != functions.end()) {
      add_samples_of(copy->second, own->second);
    }
  }
}

void TimeTally::add_samples_of(const Copy& copy, const Columns& samples) {
  CopySamples& sum = samples_of_copies_[copy.original];
  for (const auto& [reason, column] : samples.stalls) {
    for (const auto& [place, count] : column) {
      const Origin origin = place < copy.origins->size() ? (*copy.origins)[place] : Origin();
      const bool is_own = origin.role == Origin::Role::own ||
                          (origin.role == Origin::Role::waits_instead && reason.ends_with("scoreboard"));
      (is_own ? sum.own.stalls[reason][origin.instruction] : sum.on_probes) += count;
    }
  }
}

void TimeTally::fill(KernelSums& kernel, const Durations::LaunchesBySize& launches,
                     const std::map<std::string, double>& callers) const {
  const Key key(kernel.cubin, kernel.symbol);
  const auto of_copies = samples_of_copies_.find(key);
  const std::uint64_t own = of_copies == samples_of_copies_.end() ? 0 : samples_in(of_copies->second.own);
  std::optional<double> own_share;
  if (own > 0 && own + of_copies->second.on_probes >= fewest_samples_for_a_share)
    own_share = static_cast<double>(own) / static_cast<double>(own + of_copies->second.on_probes);

  kernel.samples = plain_samples_of(kernel, callers);
  const std::uint64_t plain = samples_in(kernel.samples);
  const auto timed = durations_.find({kernel.device, key});
  // Warps linger in the probes, so where the kernel keeps the schedulers busy, the samples give it too small a share.
  if (own_share && timed != durations_.end() && timed->second.of_copies() > Seconds())
    own_share = std::clamp(time_to_issue(kernel) / timed->second.of_copies(), *own_share, 1.0);
  kernel.duration = timed != durations_.end() ? timed->second.estimate(launches, own_share)
                                              : duration_from_samples(kernel, plain + own, launches);
  // Probes change what a warp waits for. So the samples of copies are used only where the others do not tell it all.
  kernel.has_samples_of_copies =
      own > 0 && (plain < enough_samples || (kernel.duration.is_estimate && timed != durations_.end()));
  if (kernel.has_samples_of_copies) add_columns(kernel.samples[kernel.symbol], of_copies->second.own);
}

// A sample does not say which kernel has called its function, so that is shared out by the counts.
CountsByFunction TimeTally::plain_samples_of(const KernelSums& kernel,
                                             const std::map<std::string, double>& callers) const {
  CountsByFunction samples;
  const auto in_cubin = kernel.cubin ? plain_samples_.find(*kernel.cubin) : plain_samples_.end();
  if (in_cubin == plain_samples_.end() || with_foreign_samples_.contains(kernel.symbol)) return samples;
  for (const auto& [function, executed] : warp_instructions_of(kernel)) {
    const auto found = in_cubin->second.find(function);
    if (found == in_cubin->second.end() || executed == 0) continue;
    const double share = executed / callers.at(function);
    for (SparseColumn& column : (samples[function] = found->second).stalls | std::views::values) {
      for (std::uint64_t& count : column | std::views::values) count = std::llround(static_cast<double>(count) * share);
    }
  }
  return samples;
}

// That of all launches that were counted, if the four schedulers of each multiprocessor are as busy as they can be.
Seconds TimeTally::time_to_issue(const KernelSums& kernel) const {
  constexpr double instructions_per_cycle = 4 * 0.85;
  return sampling_.cycle * warp_instructions_of(kernel)[kernel.symbol] /
         (instructions_per_cycle * busy_multiprocessors(kernel));
}

double TimeTally::busy_multiprocessors(const KernelSums& kernel) const {
  double busy = 0;
  double launches = 0;
  for (const ShapeSums& sums : kernel.shapes) {
    for (const Grid& grid : sums.shape.grids) {
      busy +=
          static_cast<double>(grid.launches * std::min<std::uint64_t>(volume(grid.size), sampling_.multiprocessors));
      launches += static_cast<double>(grid.launches);
    }
  }
  return busy > 0 ? busy / launches : sampling_.multiprocessors;
}

// For the kernels of a graph, between which no event can be put.
Duration TimeTally::duration_from_samples(const KernelSums& kernel, std::uint64_t samples,
                                          const Durations::LaunchesBySize& launches) const {
  const std::uint64_t all = std::ranges::fold_left(launches | std::views::values, std::uint64_t{0}, std::plus());
  const auto unsampled = unsampled_launches_.find(kernel.symbol);
  const std::uint64_t sampled = all - (unsampled == unsampled_launches_.end() ? 0 : std::min(all, unsampled->second));
  if (samples == 0 || sampled == 0) return {};
  const double nanoseconds = static_cast<double>(samples * sampling_.cycles_per_period) * sampling_.cycle.count() *
                             1e9 / busy_multiprocessors(kernel);
  return {.launches = sampled,
          .nanoseconds = static_cast<std::uint64_t>(nanoseconds),
          .noise = static_cast<std::uint64_t>(nanoseconds / std::sqrt(samples)),
          .is_estimate = true};
}

}  // namespace lanescope::collector
