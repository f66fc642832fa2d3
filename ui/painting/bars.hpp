#pragma once

#include <QPainter>

#include "core/analysis/counts.hpp"
#include "ui/painting/theme.hpp"

namespace lanescope::ui {

// What a thread slot can be, in the order of a bar.
struct SlotKind {
  const char* name;
  QColor Theme::*color;
  std::uint64_t (Counts::*slots)() const;
};

constexpr std::array<SlotKind, 3> slot_kinds{{
    {"Working", &Theme::working, &Counts::working},
    {"Predicated off", &Theme::predicated_off, &Counts::predicated_off},
    {"Inactive", &Theme::inactive, &Counts::inactive},
}};

constexpr const char* legend_meaning =
    "A warp runs each instruction for 32 threads at once. A bar shows what they do, on average.\n"
    "Working: they do the instruction.\n"
    "Predicated off: they go through it with no effect, as their condition is false.\n"
    "Inactive: they went another way, have ended, or do not exist.\n"
    "Cause: this row makes threads idle, here or elsewhere.";

// The whole width is a warp's 32 threads. Nothing is drawn for code that did not run.
void paint_bar(QPainter& painter, const QRect& area, const Counts& counts, const Theme& theme);

// One part of a whole.
void paint_share(QPainter& painter, const QRect& area, double share, const QColor& color, const Theme& theme);

// The diamond on a row that makes threads idle.
void paint_cause_mark(QPainter& painter, const QRect& area, const Theme& theme);

// A swatch and the kind's name, at the left of `area`. Returns the width that they take.
int paint_key(QPainter& painter, const QRect& area, const SlotKind& kind, const Theme& theme);
QSize legend_size();
void paint_legend(QPainter& painter, const QRect& area, const Theme& theme);

// One line of plain text, centred vertically, with an ellipsis if it does not fit.
void paint_text(QPainter& painter, const QRect& area, const QString& text, const QFont& font, const QColor& color,
                Qt::Alignment alignment = Qt::AlignLeft);

}  // namespace lanescope::ui
