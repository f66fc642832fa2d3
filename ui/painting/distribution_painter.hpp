// Two small charts: how often each number of threads was active, and how often each lane was.
#pragma once

#include <QPainter>

#include "core/diagnosis/topic.hpp"
#include "ui/basics/theme.hpp"

namespace lanescope::ui {

int distribution_height();
void paint_distribution(QPainter& painter, const QRect& area, const ThreadCharts& charts, const Theme& theme);

}  // namespace lanescope::ui
