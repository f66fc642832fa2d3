#pragma once

#include <QPainter>

#include "core/diagnosis/topic.hpp"
#include "ui/basics/theme.hpp"

namespace lanescope::ui {

// The whole width is all of the row's own: a warp's 32 threads, say. Nothing is drawn if it has none.
void paint_bar(QPainter& painter, const QRect& area, const Counts& counts, const Topic& topic, const Theme& theme);

// One part of a whole.
void paint_share(QPainter& painter, const QRect& area, double share, const QColor& color, const Theme& theme);

// The diamond on a row that makes threads idle.
void paint_cause_mark(QPainter& painter, const QRect& area, const Theme& theme);

// A swatch and the kind's name, at the left of `area`. Returns the width that they take.
int paint_key(QPainter& painter, const QRect& area, const Bar::Part& kind, const Theme& theme);
QSize legend_size(const Topic& topic, bool with_cause = true);
void paint_legend(QPainter& painter, const QRect& area, const Topic& topic, const Theme& theme, bool with_cause = true);

// One line of plain text, centred vertically, with an ellipsis if it does not fit.
void paint_text(QPainter& painter, const QRect& area, const QString& text, const QFont& font, const QColor& color,
                Qt::Alignment alignment = Qt::AlignLeft);

}  // namespace lanescope::ui
