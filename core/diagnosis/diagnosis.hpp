#pragma once

#include "core/diagnosis/cause.hpp"

namespace lanescope {

// What an instruction loses to a cause that may lie elsewhere.
struct Charge {
  std::uint32_t cause = 0;  // in Diagnosis::causes
  std::uint64_t lost = 0;
};

// What one topic finds in one kernel.
struct Diagnosis {
  std::vector<Cause> causes;
  // These are empty in a topic whose losses stand on the instructions that cause them.
  std::vector<Charge> charges;
  std::vector<std::size_t> first_charge;  // by instruction, and one for the end

  // In no order.
  [[nodiscard]] std::span<const Charge> charges_on(std::uint32_t instruction) const {
    return std::span(charges).first(first_charge[instruction + 1]).subspan(first_charge[instruction]);
  }
  // Summed by cause, the largest first.
  [[nodiscard]] std::vector<Charge> charges_on(std::span<const std::uint32_t> instructions) const;
};

// All that a topic needs in order to speak of a kernel.
struct DiagnosedKernel {
  const Profile& profile;
  const KernelCounts& counts;
  const Diagnosis& diagnosis;

  [[nodiscard]] const Kernel& kernel() const { return counts.kernel(); }
  [[nodiscard]] const Counts& total() const { return counts.total(); }
  [[nodiscard]] const Device& device() const { return profile.devices[kernel().device]; }
};

}  // namespace lanescope
