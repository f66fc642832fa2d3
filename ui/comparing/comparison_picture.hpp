#pragma once

#include "ui/comparing/summary_painter.hpp"
#include "ui/export/drawing.hpp"

namespace lanescope::ui {

// The summary above both panes, with the rows around their selection. It points into the scene.
Drawing before_and_after(const ComparisonScene& scene, const Theme& theme);

}  // namespace lanescope::ui
