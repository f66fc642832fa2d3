// The head of a text report.
#pragma once

#include "core/report/report.hpp"
#include "core/sources/source_text.hpp"

namespace lanescope {

std::string notice_lines(const ReportRequest& request);
std::string finding_lines(const ReportRequest& request, const std::vector<SourceText>& texts, bool is_summary);

}  // namespace lanescope
