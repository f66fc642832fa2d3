// Lanescope's own counting rewrites machine code that NVIDIA does not document. On a kind of GPU that the test suite
// has not run on, it is used only after it has counted a trial kernel rightly.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lanescope {

struct Trial {
  std::string gpu;  // its kind, such as sm_86
  std::optional<std::string> failure;
};

// Tries each kind of GPU in this machine, in processes of its own, and remembers which have passed. Throws if the
// driver finds none.
std::vector<Trial> run_trials(bool even_on_tested_kinds, const std::function<void(const std::string&)>& on_start);

// The kinds that have passed, for a Selection. It runs the trials if this machine and driver have not had them yet.
std::string gpus_that_have_passed(const std::function<void(const std::string&)>& on_start);

}  // namespace lanescope
