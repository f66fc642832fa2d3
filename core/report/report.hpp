#pragma once

#include "core/analysis/lines.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {

struct ReportRequest {
  const Survey& survey;
  bool with_sass = false;
  std::optional<Inlining> inlining;  // by default `own` in text, and `written` in JSON and CSV

  [[nodiscard]] const Profile& profile() const { return survey.profile(); }
};

// Notices and the first findings: what `record` ends with.
std::string summary(const ReportRequest& request);

std::string text_report(const ReportRequest& request);
std::string json_report(const ReportRequest& request);
std::string csv_report(const ReportRequest& request);

}  // namespace lanescope
