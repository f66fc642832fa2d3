#pragma once

#include "core/causes/cause.hpp"

namespace lanescope {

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
