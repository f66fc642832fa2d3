#pragma once

#include "ui/comparing/summary_painter.hpp"
#include "ui/export/drawing.hpp"

namespace lanescope::ui {

constexpr int usual_compared_rows = 60;

struct ComparisonFrame {
  std::optional<RowRange> rows;    // none: those around the selection
  std::vector<std::string> notes;  // for the callouts of the later side
};

// The summary above both panes. It points into the scene. Throws if there are too many rows.
Drawing before_and_after(const ComparisonScene& scene, const Theme& theme, const ComparisonFrame& frame = {},
                         bool with_summary = true);

}  // namespace lanescope::ui
