// Reports for a pull request or an issue, in GitHub's Markdown.
#pragma once

#include "core/compare/comparison.hpp"
#include "core/report/report.hpp"

namespace lanescope {

std::string markdown_report(const ReportRequest& request);
std::string markdown_diff(const Comparison& comparison);

}  // namespace lanescope
