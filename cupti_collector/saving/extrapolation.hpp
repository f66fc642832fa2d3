#pragma once

#include "core/model/kernel_sums.hpp"
#include "cupti_collector/launches/launch.hpp"

namespace lanescope::collector {

// Estimates the thread counts of one kernel's launches that were not measured. Each launch is estimated thread for
// thread from the samples of its own size class that came before and after it, so the result does not depend on which
// sizes were cheap enough to measure often.
class Extrapolation {
 public:
  struct Estimate {
    CountsByFunction counts;
    std::optional<double> uncertainty;  // of its idle thread slots; none if nothing is estimated
  };

  void pass_over(const LaunchGroup& launches) { strata_[launches.size_class()].passed_over += launches.threads; }
  void add_sample(const LaunchGroup& launches, const CountsByFunction& counts);
  // Takes the launches that `other` has no sample for.
  void take_over(Extrapolation& other);

  [[nodiscard]] Estimate estimate() const;

 private:
  struct Sample {
    CountsByFunction counts;
    double threads = 0;
    // A kernel's first launch is often a special case, and launches of mixed sizes fit no class. Such a sample is used
    // only where there is no other.
    bool is_typical = false;

    [[nodiscard]] double idle_slots_per_thread() const;
    void scale_into(CountsByFunction& sum, double other_threads) const;
  };

  struct Stratum {
    std::optional<Sample> latest;
    double passed_over = 0;      // threads, since the latest typical sample
    double last_gap = 0;         // the threads that were passed over before that
    std::optional<double> step;  // how much the last two samples differ in idle slots per thread
  };

  // Null if there is none, other than `except`.
  [[nodiscard]] const Sample* nearest_sample(int size_class, const Sample* except = nullptr) const;

  std::map<int, Stratum> strata_;  // by size class
  CountsByFunction settled_;       // for the launches before each stratum's latest typical sample
  std::optional<double> variance_;
};

}  // namespace lanescope::collector
