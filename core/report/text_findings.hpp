// The head of a text report.
#pragma once

#include "core/profile/source_text.hpp"
#include "core/report/report.hpp"

namespace lanescope {

std::string notice_lines(const ReportRequest& request);
std::string finding_lines(const ReportRequest& request, const std::vector<SourceText>& texts, bool is_summary);
// Trimmed, and not too long for a terminal.
std::string_view code_on(const std::optional<Place>& place, const std::vector<SourceText>& texts);

}  // namespace lanescope
