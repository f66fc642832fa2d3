#pragma once

#include <random>

#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Decides which launches of one context are timed. Only an unpatched launch shows a kernel's own time, so a few that
// could be counted are timed instead: repeats, whose counts would tell nothing new.
class Timekeeper {
 public:
  // Call one of these three for each launch that the user wants. The first is for one that would be counted.
  static bool takes_from_counting(Batch& batch);
  // For one that the program times. Our events would add some microseconds to that, so it takes few.
  static bool joins_the_program(Batch& batch);
  // For one that runs unpatched anyway.
  bool takes_spare(Batch& batch);

  // Whether the duration of a counted launch is worth the two more driver calls that make it exact.
  static bool needs_exact_time(const Batch& batch);
  static bool is_novel(Batch& batch);
  static void note_counted(Batch& batch);
  static void learn(const Timing& counted);

 private:
  std::minstd_rand random_;
};

}  // namespace lanescope::collector
