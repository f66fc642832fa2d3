#pragma once

#include "core/analysis/lines.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {

struct ReportRequest {
  const Survey& survey;
  bool with_sass = false;
  std::optional<Inlining> inlining;  // by default `own` in text, and `written` in JSON and CSV
  bool ranks_by_time = false;
  bool with_ptx = false;

  [[nodiscard]] const Profile& profile() const { return survey.profile(); }
  [[nodiscard]] std::vector<Finding> ranked(const Topic& topic) const {
    std::vector<Finding> findings = survey.findings(topic);
    if (ranks_by_time) std::ranges::stable_sort(findings, std::greater(), &Finding::weight_in_time);
    return findings;
  }
};

// Notices and the first findings: what `record` ends with.
std::string summary(const ReportRequest& request);

std::string text_report(const ReportRequest& request);
std::string json_report(const ReportRequest& request);
std::string csv_report(const ReportRequest& request);

}  // namespace lanescope
