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

// It matters, or it looks as if it did, so that the user should hear why a fix would gain nothing.
inline bool is_worth_words(const Finding& finding, const Survey& survey) {
  return finding.importance > Importance::negligible ||
         (finding.gain && finding.seconds_concerned() >= 0.05 * survey.seconds());
}

// What stands in for findings if there are none in the main topic.
std::string describe_no_findings(const Survey& survey);

}  // namespace lanescope
