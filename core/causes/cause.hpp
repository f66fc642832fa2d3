#pragma once

#include "core/analysis/counts.hpp"

namespace lanescope {

// In the order of their topics.
enum class CauseKind : std::uint8_t {
  partial_warp,
  early_exit,
  branch,
  loop,
  unknown,
  predication,
  bank_conflict,
  scattered_access,
  local_memory,
  low_occupancy,
  small_grid,
  replay
};

// All that one kind of thing, on one line and call site, costs a kernel.
struct Cause {
  CauseKind kind = CauseKind::unknown;
  std::uint32_t instruction = 0;  // the jump, the one that sets the condition, the worst access, or the kernel's first
  std::uint64_t lost = 0;         // in its topic's unit
  double weighted_lost = 0;       // with the estimate for the launches that were not sampled
  std::uint64_t ideal = 0;        // for memory: what the same accesses need
  // Whether no other cause could have had a part where it has one. For predication: whether its condition was found.
  bool exact = true;
  bool leaves_no_thread = false;  // a condition that was never true: no thread has done the work under it

  [[nodiscard]] Topic topic() const {
    if (kind <= CauseKind::predication) return Topic::threads;
    if (kind == CauseKind::bank_conflict) return Topic::shared;
    return kind <= CauseKind::local_memory ? Topic::global : Topic::launch;
  }
  [[nodiscard]] double share_of(const Counts& kernel) const { return Counts::ratio(lost, kernel.whole(topic())); }
  // Whether it is large enough to be marked and listed.
  [[nodiscard]] bool is_notable_in(const Counts& kernel) const { return share_of(kernel) >= 0.005; }
  // Predicated-off slots are counted, even where their condition was not found.
  [[nodiscard]] bool is_estimate() const { return !exact && kind != CauseKind::predication; }

  Cause& operator+=(const Cause& other) {
    lost += other.lost;
    weighted_lost += other.weighted_lost;
    ideal += other.ideal;
    exact = exact && other.exact;
    leaves_no_thread = leaves_no_thread && other.leaves_no_thread;
    return *this;
  }
};

// Sums those of one kind and `place`, each onto the first of them. The largest sum comes first.
template <typename PlaceOf>
std::vector<Cause> summed_by(const std::vector<Cause>& causes, PlaceOf place_of) {
  std::vector<Cause> sums;
  std::map<std::pair<CauseKind, std::invoke_result_t<PlaceOf, Cause>>, std::size_t> positions;
  for (const Cause& cause : causes) {
    const auto [position, is_new] = positions.try_emplace({cause.kind, place_of(cause)}, sums.size());
    is_new ? sums.emplace_back(cause) : sums[position->second] += cause;
  }
  std::ranges::stable_sort(sums, std::greater(), &Cause::lost);
  return sums;
}

}  // namespace lanescope
