#pragma once

#include "core/analysis/lines.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {

struct ReportRequest {
  const Survey& survey;
  bool with_sass = false;
  std::optional<Inlining> inlining;   // by default `own` in text, and `written` in JSON and CSV
  std::optional<bool> ranks_by_time;  // by default, if there are forecasts
  bool with_ptx = false;

  [[nodiscard]] const Profile& profile() const { return survey.profile(); }
  [[nodiscard]] bool is_by_time() const { return ranks_by_time.value_or(survey.has_forecasts()); }
  // Those of one topic, or of all.
  [[nodiscard]] std::vector<const Finding*> ranked(const Topic* topic = nullptr) const {
    std::vector<const Finding*> findings;
    for (const Finding& finding : survey.findings()) {
      if (topic == nullptr || finding.topic == topic) findings.push_back(&finding);
    }
    if (is_by_time() && !survey.has_forecasts()) {
      std::ranges::stable_sort(findings, std::greater(), &Finding::seconds_concerned);
    } else if (!is_by_time() && (topic != nullptr || survey.has_forecasts())) {
      std::ranges::stable_sort(findings, std::greater(), &Finding::share_of_all);
    }
    return findings;
  }
};

// Notices and the first findings: what `record` ends with.
std::string summary(const ReportRequest& request);

std::string text_report(const ReportRequest& request);
std::string json_report(const ReportRequest& request);
std::string csv_report(const ReportRequest& request);

}  // namespace lanescope
