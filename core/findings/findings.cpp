#include "core/findings/findings.hpp"

#include "core/analysis/lines.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {
namespace {

// Any kernel loses a few slots, as at the end of its data.
constexpr double least_share_of_kernel = 0.03;

std::vector<Finding> findings_in_kernel(const Survey& survey, std::size_t index) {
  const auto& [counts, causes] = survey.of(index);
  const Kernel& kernel = counts.kernel();
  if (counts.total().share_of_slots(counts.total().lost()) < least_share_of_kernel) return {};
  std::vector<Finding> findings;
  std::map<std::pair<CauseKind, std::int32_t>, std::size_t> positions;
  for (const Cause& cause : causes.all()) {
    const std::int32_t location = own_location_of(kernel.code, cause.instruction, survey.profile());
    const auto [position, is_new] = positions.try_emplace({cause.kind, location}, findings.size());
    if (is_new || location == no_location) {
      findings.push_back({index, cause, counts.total(), kernel.is_sampled()});
      continue;
    }
    Cause& sum = findings[position->second].cause;
    sum.slots += cause.slots;
    sum.weighted_slots += cause.weighted_slots;
    sum.exact = sum.exact && cause.exact;
    sum.leaves_no_thread = sum.leaves_no_thread && cause.leaves_no_thread;
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.share_of_kernel() < least_share_of_kernel; });
  return findings;
}

}  // namespace

Finding::Importance Finding::importance() const {
  if (share_of_slots >= 0.2) return Importance::major;
  if (share_of_slots >= 0.05) return Importance::moderate;
  return share_of_slots >= 0.005 ? Importance::minor : Importance::negligible;
}

std::vector<Finding> findings_in(const Survey& survey) {
  double lost = 0;
  double slots = 0;
  std::vector<Finding> findings;
  for (const std::size_t kernel : survey.kernels()) {
    lost += static_cast<double>(survey.total_of(kernel).weighted_lost());
    slots += static_cast<double>(survey.total_of(kernel).weighted_slots());
    std::ranges::move(findings_in_kernel(survey, kernel), std::back_inserter(findings));
  }
  for (Finding& finding : findings) {
    finding.share_of_lost = std::min(1.0, finding.cause.weighted_slots / lost);
    finding.share_of_slots = finding.cause.weighted_slots / slots;
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::share_of_slots);
  if (!findings.empty() && findings.front().importance() == Finding::Importance::negligible) findings.clear();
  return findings;
}

}  // namespace lanescope
