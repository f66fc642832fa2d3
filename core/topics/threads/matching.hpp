// Which executions after a branch came from which before it, going by their numbers of active threads.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/model/activity.hpp"

namespace lanescope::threads {

// Warp executions, by their number of active threads.
using Histogram = std::array<double, warp_size + 1>;

// So many executions had `before` threads, of which `after` went one way and the others did not.
struct Match {
  unsigned before = 0;
  unsigned after = 0;
  double executions = 0;
};

// What is known of the executions of a branch.
struct Parting {
  Histogram all{};
  Histogram one_way{};
  std::optional<Histogram> other_way;
  std::optional<double> divergences;
};

// Of all matchings that agree with these sums, the likeliest.
std::vector<Match> match_executions(const Parting& parting);

}  // namespace lanescope::threads
