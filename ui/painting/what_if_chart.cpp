#include "ui/painting/what_if_chart.hpp"

#include <format>

#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

void paint_what_if(QPainter& painter, const QRect& area, const WhatIf& chart, const Residency& residency,
                   const Theme& theme) {
  const int line = QFontMetrics(text_font()).height() + 4;
  const QRect plot = area.adjusted(3 * line / 2, 2 * line + 6, 0, -line);
  if (chart.steps.empty() || plot.width() < line) return;
  const int end = std::max({1, chart.steps.back().up_to, chart.launched});
  const auto x_of = [&](int value) { return plot.left() + plot.width() * static_cast<double>(value) / end; };
  const auto y_of = [&](int warps) {
    return plot.bottom() + 1 -
           plot.height() * static_cast<double>(std::min(warps, residency.max_warps)) / residency.max_warps;
  };

  const QRect top_row(area.topLeft(), QSize(area.width(), line));
  paint_text(painter, top_row, qt(std::format("{}: {}", chart.title, grouped(chart.launched))), heading_font(),
             theme.text);
  const std::optional<WhatIf::Step> better = chart.nearest_gain(residency.warps());
  paint_text(painter, top_row.translated(0, line),
             better ? qt(std::format("With {}, {} warps would be resident", grouped(better->up_to), better->warps))
                    : (chart.from > 0 ? "Smaller values were not recorded" : "No change here adds resident warps"),
             text_font(), theme.faint_text);

  for (const int warps : {0, residency.max_warps / 2, residency.max_warps}) {
    painter.fillRect(QRectF(plot.left(), y_of(warps), plot.width(), 1), theme.rule);
    paint_text(painter, {area.left(), qRound(y_of(warps)) - line / 2, plot.left() - area.left() - 6, line},
               QString::number(warps), text_font(), theme.faint_text, Qt::AlignRight);
  }
  QPolygonF stairs(QList<QPointF>{{x_of(chart.from), y_of(0)}});
  for (const WhatIf::Step& step : chart.steps)
    stairs << QPointF(stairs.back().x(), y_of(step.warps)) << QPointF(x_of(step.up_to), y_of(step.warps));
  stairs << QPointF(stairs.back().x(), y_of(0));
  const QRect axis(plot.left(), plot.bottom() + 2, plot.width(), line);
  for (const auto& [value, side] : {std::pair(0, Qt::AlignLeft), {end / 2, Qt::AlignHCenter}, {end, Qt::AlignRight}}) {
    paint_text(painter, axis, qt(grouped(value)), text_font(), theme.faint_text, side);
  }

  painter.save();
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.working);
  painter.drawPolygon(stairs);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme.background, 1.5));
  painter.setBrush(theme.text);
  painter.drawEllipse(QPointF(x_of(chart.launched), y_of(residency.warps())), 5, 5);
  painter.restore();
}

}  // namespace lanescope::ui
