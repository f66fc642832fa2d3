#pragma once

#include <set>

#include "core/model/kernel_sums.hpp"
#include "cupti_collector/saving/durations.hpp"

namespace lanescope::collector {

// By the cubin that they were taken in. Only the columns of stalls are filled.
using SamplesByCubin = std::map<CubinId, CountsByFunction>;

// The durations and the samples of one process, until they are joined with the counts.
class TimeTally {
 public:
  // Each multiprocessor takes one sample in each period.
  struct Sampling {
    Seconds cycle{};
    std::uint32_t cycles_per_period = 0;
    int multiprocessors = 1;
  };

  void add_duration(const Launch& launch, Seconds time, bool is_of_a_copy);
  // Before the copy's first samples come.
  void add_copy(const LoadedKernel& kernel);
  void add_samples(const SamplesByCubin& samples, const Sampling& sampling);
  // It ran while nothing was being sampled.
  void note_unsampled(const Launch& launch) { ++unsampled_launches_[launch.kernel->symbol]; }
  // It ran patched by CUPTI, or was left out by the user, while its samples could not be kept from the others.
  void note_foreign_samples(const Launch& launch) { with_foreign_samples_.insert(launch.kernel->symbol); }

  // `callers` has the warp instructions of each function in all kernels of the same cubin.
  void fill(KernelSums& kernel, const Durations::LaunchesBySize& launches,
            const std::map<std::string, double>& callers) const;

 private:
  using Key = std::pair<std::optional<CubinId>, std::string>;  // of the original

  struct CopySamples {
    Columns own;  // on the original's instructions
    std::uint64_t on_probes = 0;
  };
  struct Copy {
    Key original;
    std::shared_ptr<const std::vector<Origin>> origins;
  };

  void add_samples_of(const Copy& copy, const Columns& samples);
  [[nodiscard]] CountsByFunction plain_samples_of(const KernelSums& kernel,
                                                  const std::map<std::string, double>& callers) const;
  [[nodiscard]] Seconds time_to_issue(const KernelSums& kernel) const;
  [[nodiscard]] double busy_multiprocessors(const KernelSums& kernel) const;
  [[nodiscard]] Duration duration_from_samples(const KernelSums& kernel, std::uint64_t samples,
                                               const Durations::LaunchesBySize& launches) const;

  std::map<std::pair<std::string, Key>, Durations> durations_;  // by device too
  std::map<CubinId, Copy> copies_;
  std::map<Key, CopySamples> samples_of_copies_;
  SamplesByCubin plain_samples_;
  std::map<std::string, std::uint64_t> unsampled_launches_;
  std::set<std::string> with_foreign_samples_;
  Sampling sampling_;
};

// By function, in its measured launches.
std::map<std::string, double> warp_instructions_of(const KernelSums& kernel);

}  // namespace lanescope::collector
