// Findings in plain words.
#pragma once

#include "core/causes/words.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {

std::string_view describe(Finding::Importance importance);

struct FindingWords {
  std::string what;
  std::string how_much;
  std::string remedy;
};
FindingWords words_for(const Finding& finding, const Survey& survey);
// "uneven loop", "32-way bank conflict"
std::string describe_title(const Finding& finding);

// What stands in for findings if there are none on idle threads.
std::string describe_no_findings(const Survey& survey);

}  // namespace lanescope
