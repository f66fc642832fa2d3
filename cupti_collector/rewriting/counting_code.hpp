#pragma once

#include <cstdint>
#include <vector>

#include "cupti_collector/launches/origin.hpp"
#include "cupti_collector/rewriting/counting_plan.hpp"

namespace lanescope::collector {

// A kernel's code with the probes in it.
struct CountingCode {
  std::vector<Word> words;
  std::vector<std::uint32_t> places;  // of the original instructions
  std::vector<Origin> origins;        // of each word
  unsigned registers = 0;
  CountingPlan plan;
};

struct OriginalCode {
  std::vector<Word> words;
  unsigned architecture = 0;
  unsigned registers = 0;
  Landmarks landmarks;
};

// `arguments` is the place of the ProbeArguments in constant bank 0. Throws a Refusal.
CountingCode add_probes(OriginalCode original, unsigned arguments);

}  // namespace lanescope::collector
