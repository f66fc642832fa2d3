// Chooses what the picture of a comparison shows.
#pragma once

#include "ui/comparing/comparison_picture.hpp"
#include "ui/export/framing.hpp"

namespace lanescope::ui {

struct FramedComparison {
  std::unique_ptr<ComparisonScene> scene;
  ComparisonFrame frame;
};

// The lines and notes that are asked for are those of the later profile. Throws with cause and remedy.
FramedComparison frame_comparison(const std::shared_ptr<const OpenComparison>& opened, const FrameRequest& request);

}  // namespace lanescope::ui
