#pragma once

#include <span>

#include "core/analysis/lines.hpp"

namespace lanescope {

struct ReportRequest {
  const Profile& profile;
  std::vector<std::size_t> kernels;
  bool with_sass = false;
  std::optional<Inlining> inlining;  // by default `own` in text, and `written` in JSON and CSV
};

// Notices and the first findings: what `record` ends with.
std::string summary(const ReportRequest& request);

std::string text_report(const ReportRequest& request);
std::string json_report(const ReportRequest& request);
std::string csv_report(const ReportRequest& request);

}  // namespace lanescope
