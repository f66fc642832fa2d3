#pragma once

#include <span>

#include "core/profile/profile.hpp"

namespace lanescope {

struct ReportRequest {
  const Profile& profile;
  std::vector<std::size_t> kernels;
  bool with_sass = false;
};

// Notices and the worst lines: what `record` ends with.
std::string summary(const ReportRequest& request);

std::string text_report(const ReportRequest& request);
std::string json_report(const ReportRequest& request);
std::string csv_report(const ReportRequest& request);

}  // namespace lanescope
