#pragma once

#include <span>

#include "core/analysis/routine_calls.hpp"
#include "core/analysis/stalls.hpp"

namespace lanescope {

struct WithIdeal {
  Metric taken;
  Metric ideal;  // the least that the same accesses could have taken
};
constexpr std::array<WithIdeal, 2> metrics_with_ideal{{{Metric::shared_wavefronts, Metric::shared_wavefronts_ideal},
                                                       {Metric::global_sectors, Metric::global_sectors_ideal}}};

// The wavefronts or sectors of the accesses that take more than their ideal.
struct Excess {
  std::uint64_t ideal = 0;
  std::uint64_t extra = 0;

  [[nodiscard]] std::uint64_t taken() const { return ideal + extra; }
};

// Sums over some instructions. Of the 32 thread slots of each warp instruction, each works, is predicated off, or is
// inactive.
class Counts {
 public:
  [[nodiscard]] std::optional<std::uint64_t> operator[](Metric metric) const {  // none: not measured
    return measured_[metric] ? std::optional(sums_[metric]) : std::nullopt;
  }
  [[nodiscard]] std::uint64_t sum(Metric metric) const { return sums_[metric]; }  // 0 if it was not measured
  [[nodiscard]] bool ran() const { return warp_instructions() > 0; }
  [[nodiscard]] std::uint64_t warp_instructions() const { return sums_[Metric::warp_instructions]; }

  [[nodiscard]] std::uint64_t slots() const { return warp_size * warp_instructions(); }
  [[nodiscard]] std::uint64_t working() const {
    return std::min(active(), (*this)[Metric::predicated_on].value_or(active()));
  }
  [[nodiscard]] std::uint64_t predicated_off() const { return active() - working(); }
  [[nodiscard]] std::uint64_t inactive() const { return slots() - active(); }
  // The part of `predicated_off` that is no waste, such as that of a branch that was not taken.
  [[nodiscard]] std::uint64_t harmless_off() const { return harmless_off_; }
  [[nodiscard]] std::uint64_t lost() const { return inactive() + predicated_off() - harmless_off_; }

  // The threads whose accesses to memory were not looked at. If there are any, sectors and wavefronts are estimates.
  [[nodiscard]] std::uint64_t unsampled_threads() const { return unsampled_threads_; }
  // The standard error of those estimates: for wavefronts with a metric of shared memory, and else for sectors.
  [[nodiscard]] std::uint64_t sampling_error(Metric metric) const {
    return metric <= Metric::shared_wavefronts_ideal ? error_of_wavefronts_ : error_of_sectors_;
  }
  // For one of `metrics_with_ideal`.
  [[nodiscard]] const Excess& excess(Metric metric) const {
    return excesses_[std::ranges::find(metrics_with_ideal, metric, &WithIdeal::taken) - metrics_with_ideal.begin()];
  }

  // How often a sampled warp stood on them. Nothing is known of that if the kernel has no samples.
  [[nodiscard]] const SamplesByWait& samples_by_wait() const { return samples_; }
  [[nodiscard]] std::uint64_t samples() const {
    return std::ranges::fold_left(samples_, std::uint64_t{0}, std::plus());
  }
  [[nodiscard]] std::uint64_t samples_of_kernel() const { return samples_of_kernel_; }

  // With the estimate for the launches that were not sampled: what rankings go by.
  [[nodiscard]] std::uint64_t weighted_lost() const { return lost() + extrapolated_lost_; }
  [[nodiscard]] std::uint64_t weighted_slots() const { return slots() + extrapolated_slots_; }
  [[nodiscard]] std::uint64_t weighted_idle() const { return weighted_slots() - working() - extrapolated_working_; }
  [[nodiscard]] double weighted(std::uint64_t amount) const {
    return static_cast<double>(amount) * ratio(weighted_slots(), slots());
  }

  [[nodiscard]] double share_of_slots(std::uint64_t part) const { return ratio(part, slots()); }
  [[nodiscard]] double threads_per_warp(std::uint64_t part) const { return warp_size * share_of_slots(part); }
  [[nodiscard]] double share_of(const Counts& whole) const { return whole.share_of_slots(slots()); }
  [[nodiscard]] double warp_execution_efficiency() const { return share_of_slots(active()); }
  [[nodiscard]] double warp_nonpred_execution_efficiency() const { return share_of_slots(working()); }

  static double ratio(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  }

 private:
  friend class KernelCounts;
  [[nodiscard]] std::uint64_t active() const { return std::min(slots(), sums_[Metric::thread_instructions]); }

  PerMetric<std::uint64_t> sums_;
  PerMetric<bool> measured_;
  std::array<Excess, metrics_with_ideal.size()> excesses_;
  std::uint64_t harmless_off_ = 0;
  std::uint64_t unsampled_threads_ = 0;
  std::uint64_t error_of_wavefronts_ = 0;
  std::uint64_t error_of_sectors_ = 0;
  SamplesByWait samples_{};
  std::uint64_t samples_of_kernel_ = 0;
  std::uint64_t extrapolated_lost_ = 0;
  std::uint64_t extrapolated_slots_ = 0;
  std::uint64_t extrapolated_working_ = 0;
};

std::vector<std::uint32_t> all_instructions(const Kernel& kernel);

// A kernel's counts, summed over its block shapes. It points into the kernel.
class KernelCounts {
 public:
  explicit KernelCounts(const Kernel& kernel);

  [[nodiscard]] const Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] const Counts& total() const { return total_; }
  [[nodiscard]] const RoutineCalls& routines() const { return routines_; }
  [[nodiscard]] const Stalls& stalls() const { return stalls_; }
  [[nodiscard]] Counts of(std::uint32_t instruction) const { return of(std::span(&instruction, 1)); }
  [[nodiscard]] Counts of(std::span<const std::uint32_t> instructions) const;
  [[nodiscard]] Counts of_shape(std::size_t shape) const;

 private:
  void add(const Columns& columns, std::span<const std::uint32_t> instructions, Counts& counts) const;
  static void add_sampling(const Columns& columns, std::span<const std::uint32_t> instructions, Counts& counts);
  static void forget_accesses_without_a_sample(Counts& counts);

  const Kernel* kernel_;
  Stalls stalls_;
  Counts total_;
  RoutineCalls routines_;
};

// How often branches ran, and how often they diverged. Exits are not among them, as the GPU does not count theirs.
struct Branching {
  std::uint64_t executions = 0;  // 0 also if divergence was not measured
  std::uint64_t divergent = 0;

  [[nodiscard]] double divergence_rate() const { return Counts::ratio(divergent, executions); }
  [[nodiscard]] double efficiency() const { return 1 - divergence_rate(); }
};
Branching branching_of(const KernelCounts& counts, std::span<const std::uint32_t> instructions);

}  // namespace lanescope
