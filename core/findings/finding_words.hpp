// Findings in plain words.
#pragma once

#include "core/findings/survey.hpp"

namespace lanescope {

std::string_view describe(Importance importance);

struct FindingWords {
  std::string what;
  std::string how_much;
  std::string remedy;
};
FindingWords words_for(const Finding& finding, const Survey& survey);
// "uneven loop", "32-way bank conflict"
inline std::string describe_title(const Finding& finding) { return finding.topic->title_of(finding.cause); }

// What stands in for findings if there are none in the main topic.
std::string describe_no_findings(const Survey& survey);

}  // namespace lanescope
