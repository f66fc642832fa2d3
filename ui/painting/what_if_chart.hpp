#pragma once

#include "core/topics/launch/occupancy.hpp"
#include "ui/painting/bars.hpp"

namespace lanescope::ui {

// Resident warps as a staircase, with a dot on the launch as it was.
void paint_what_if(QPainter& painter, const QRect& area, const WhatIf& chart, const Residency& residency,
                   const Theme& theme);

}  // namespace lanescope::ui
