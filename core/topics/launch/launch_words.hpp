// Budgets and occupancy in plain words, for reports and pictures alike.
#pragma once

#include "core/topics/launch/budget.hpp"
#include "core/topics/launch/occupancy.hpp"

namespace lanescope {

struct BudgetRow {
  enum class Part : std::uint8_t { sum, least, predicated_off, inactive, reissued };

  int depth = 0;
  Part part = Part::sum;
  std::string label;
  std::optional<std::string> count;  // none: not measured
  double share = 0;                  // of the first row
};
std::vector<BudgetRow> budget_rows(const KernelCounts& counts);
// Sentences: its time, the memory traffic that stands beside the budget, and what is missing.
std::vector<std::string> budget_remarks(const KernelCounts& counts);

// "25% occupancy, limited by shared memory"
std::string describe_occupancy(const Residency& residency);
// Sentences: what an SM and the GPU hold, the waves, and how many warps issue.
std::vector<std::string> occupancy_remarks(const Residency& residency, const Resources& resources);

constexpr std::string_view budget_title = "Warp instructions of an average launch (SASS, not PTX)";
constexpr std::string_view why_no_occupancy =
    "Occupancy was not recorded. It is missing from imports, and where launches with different block shapes ran "
    "together.";

}  // namespace lanescope
