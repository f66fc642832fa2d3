// What `lanescope check` decides.
#pragma once

#include "core/findings/survey.hpp"

namespace lanescope {

struct Gate {
  std::optional<double> min_efficiency;  // up to 1, as is the tolerance
  const Survey* baseline = nullptr;
  double tolerance = 0.01;
  std::optional<double> max_slowdown;  // against the baseline, beyond the noise
};

struct GateResult {
  bool passed = true;
  std::string text;  // as a compiler writes: "FILE:LINE: warning: …"
};

// `name` stands in for a source that is not known.
GateResult check_against(const Gate& gate, const Survey& survey, const std::string& name);

}  // namespace lanescope
