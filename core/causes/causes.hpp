#pragma once

#include "core/analysis/counts.hpp"

namespace lanescope {

enum class CauseKind : std::uint8_t { partial_warp, early_exit, branch, loop, unknown, predication };

// All that one kind of thing, on one line and call site, costs a kernel.
struct Cause {
  CauseKind kind = CauseKind::unknown;
  std::uint32_t instruction = 0;  // the jump, or for predication the one that sets the condition
  std::uint64_t slots = 0;        // inactive ones, or for predication the predicated-off ones that are waste
  double weighted_slots = 0;      // with the estimate for the launches that were not sampled
  // Whether no other cause could have had a part where it has one. For predication: whether its condition was found.
  bool exact = true;
  bool leaves_no_thread = false;  // a condition that was never true: no thread has done the work under it

  // Predicated-off slots are counted, even where their condition was not found.
  [[nodiscard]] bool is_estimate() const { return !exact && kind != CauseKind::predication; }
};

struct Charge {
  std::uint32_t cause = 0;
  std::uint64_t slots = 0;
};

// Charges each of a kernel's lost thread slots to one cause. docs/causes.md describes the method.
class Causes {
 public:
  explicit Causes(const KernelCounts& counts);

  // The largest first, here and below.
  [[nodiscard]] const std::vector<Cause>& all() const { return causes_; }
  [[nodiscard]] std::vector<Charge> on(std::span<const std::uint32_t> instructions) const;
  // In no order.
  [[nodiscard]] std::span<const Charge> on(std::uint32_t instruction) const {
    return std::span(charges_).first(first_charge_[instruction + 1]).subspan(first_charge_[instruction]);
  }

 private:
  class Ledger;

  std::vector<Cause> causes_;
  std::vector<Charge> charges_;
  std::vector<std::size_t> first_charge_;  // by instruction, and one for the end
};

}  // namespace lanescope
