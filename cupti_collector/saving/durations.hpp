#pragma once

#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Works out what all launches of one kernel take without a patch, from those that were timed.
class Durations {
 public:
  using LaunchesBySize = std::map<int, std::uint64_t>;  // by size class

  void add(int size_class, Seconds time, bool is_of_a_copy);
  [[nodiscard]] Seconds of_copies() const;
  // `own_share` is the part of a copy's time that goes to the kernel's own instructions, if samples have shown it.
  [[nodiscard]] Duration estimate(const LaunchesBySize& launches, std::optional<double> own_share) const;

 private:
  // In seconds.
  struct Moments {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double value);
    [[nodiscard]] double mean() const { return sum / count; }
    [[nodiscard]] double deviation() const;
    [[nodiscard]] bool varies() const;
  };

  struct Stratum {
    Moments plain;
    Moments copies;
    Moments later_copies;  // the first one logs more addresses, and meets cold caches

    [[nodiscard]] bool is_alike(std::optional<double> own_share) const;
    // In an average launch.
    [[nodiscard]] double without_probes(std::optional<double> own_share) const;
  };

  std::map<int, Stratum> strata_;  // by size class
};

}  // namespace lanescope::collector
