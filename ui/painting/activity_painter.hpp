// Draws the selection's thread activity: a picture of the average warp, its numbers, and the explanation.
#pragma once

#include "ui/painting/bars.hpp"
#include "ui/scene/kernel_scene.hpp"

namespace lanescope::ui {

struct PlacedLink {
  QRect area;
  const Link* link = nullptr;
};

int activity_height(const Activity& activity, int width);
std::vector<PlacedLink> activity_links(const Activity& activity, int width);
void paint_activity(QPainter& painter, const QRect& area, const Activity& activity, const Theme& theme);

}  // namespace lanescope::ui
