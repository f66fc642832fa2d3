#pragma once

#include <stdexcept>

namespace lanescope::collector {

// Why a kernel is not rewritten. The text is a clause for the user, such as "it has too many registers".
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace lanescope::collector
