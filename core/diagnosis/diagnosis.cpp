#include "core/diagnosis/diagnosis.hpp"

namespace lanescope {

std::vector<Charge> Diagnosis::charges_on(std::span<const std::uint32_t> instructions) const {
  std::map<std::uint32_t, std::uint64_t> by_cause;
  for (const std::uint32_t i : instructions) {
    for (const Charge& charge : charges_on(i)) by_cause[charge.cause] += charge.lost;
  }
  std::vector<Charge> sums;
  sums.reserve(by_cause.size());
  for (const auto& [cause, lost] : by_cause) sums.push_back({cause, lost});
  std::ranges::stable_sort(sums, std::greater(), &Charge::lost);
  return sums;
}

}  // namespace lanescope
