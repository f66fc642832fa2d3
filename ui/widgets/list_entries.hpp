// What the lists of findings and of kernels show. Their entries point into the survey, and are in its order.
#pragma once

#include "core/findings/survey.hpp"
#include "ui/widgets/bar_list.hpp"

namespace lanescope::ui {

// Where an entry leads.
struct ListedFinding {
  const Finding* finding;
  std::size_t kernel;
  std::uint32_t instruction;
};

std::vector<ListedFinding> list_findings(const Survey& survey, BarList& list);
void list_kernels(const Survey& survey, BarList& list);

}  // namespace lanescope::ui
