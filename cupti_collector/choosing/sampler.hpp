#pragma once

#include <random>

#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Bounds the time that measuring adds to one process. It takes each kernel's first launch, then every launch while
// that is cheap, then a sample of each size class that thins out over the run.
class Sampler {
 public:
  explicit Sampler(bool takes_all) : takes_all_(takes_all) {}

  [[nodiscard]] bool takes_all() const { return takes_all_; }
  [[nodiscard]] static bool has_first_launch(const Batch& batch);

  // Call it once for each chosen batch, as it counts launches.
  bool wants(const Batch& batch, Seconds now);
  void note_measured(const Batch& batch);
  void learn(const Timing& timing);
  void charge(Seconds time);

 private:
  bool takes_all_;
  std::mutex mutex_;
  std::optional<Seconds> started_;
  Seconds spent_{};
  Seconds spent_on_first_launches_{};
  std::minstd_rand random_;  // always seeded alike: two runs should take the same sample
};

}  // namespace lanescope::collector
