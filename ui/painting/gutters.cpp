#include "ui/painting/gutters.hpp"

namespace lanescope::ui {
namespace {

constexpr int arrow_lane_width = 5;
constexpr int arrow_head_length = 6;

}  // namespace

int arrows_width(const Listing& listing) {
  return listing.arrow_lanes == 0 ? 0 : listing.arrow_lanes * arrow_lane_width + arrow_head_length + 6;
}

void paint_arrows(QPainter& painter, const Gutter& gutter, const Listing& listing, const Theme& theme) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  const double tip = gutter.area.right() - 2;
  // An SVG is not clipped, so an arrow ends at the edge by itself.
  const auto height_of = [&](int row) {
    return std::clamp(gutter.top_of(row) + gutter.row_height / 2, gutter.area.top(),
                      gutter.top_of(gutter.rows.last() + 1)) +
           0.5;
  };
  for (const BranchArrow& arrow : listing.arrows) {
    if (!gutter.rows.overlaps({std::min(arrow.from, arrow.to), std::abs(arrow.to - arrow.from) + 1})) continue;
    if (gutter.folds.around(arrow.from) != nullptr) continue;
    if (arrow.shares_lane && !gutter.rows.contains(arrow.from)) continue;
    const QColor color = arrow.is_divergent ? theme.inactive : theme.faint_text;
    const double x = tip - arrow_head_length - (arrow.lane + 1) * arrow_lane_width + 0.5;
    const double from = height_of(arrow.from);
    const double to = height_of(arrow.to);
    QPolygonF line(QList<QPointF>{{x, from}, {x, to}});
    if (gutter.rows.contains(arrow.from)) line.prepend({tip - 2, from});
    if (gutter.rows.contains(arrow.to)) line.append({tip - arrow_head_length, to});
    painter.setPen(QPen(color, arrow.is_divergent ? 2 : 1, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    painter.drawPolyline(line);
    if (!gutter.rows.contains(arrow.to)) continue;
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(
        QPolygonF({{tip, to}, {tip - arrow_head_length, to - 3.5}, {tip - arrow_head_length, to + 3.5}}));
  }
  painter.restore();
}

void paint_callouts(QPainter& painter, const Gutter& gutter, const Listing& listing, const Theme& theme) {
  for (const Callout& callout : listing.callouts) {
    if (!gutter.rows.overlaps(callout.rows)) continue;
    const int side = gutter.row_height;
    const QRect badge(gutter.area.left() + callout.lane * side,
                      gutter.top_of(std::max(callout.rows.first, gutter.rows.first)), side, side);
    const int bottom = gutter.top_of(std::min(callout.rows.last(), gutter.rows.last())) + side * 3 / 4;
    if (bottom > badge.bottom()) {
      painter.fillRect(badge.center().x(), badge.center().y(), 2, bottom - badge.center().y(), theme.text);
      painter.fillRect(badge.center().x(), bottom - 2, side / 3, 2, theme.text);
    }
    paint_badge(painter, badge, callout.number, theme);
  }
}

void paint_badge(QPainter& painter, const QRect& square, int number, const Theme& theme) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.text);
  painter.drawEllipse(square.adjusted(1, 1, -1, -1));
  paint_text(painter, square, QString::number(number), heading_font(number < 10 ? 0.9 : 0.7), theme.background,
             Qt::AlignHCenter);
  painter.restore();
}

}  // namespace lanescope::ui
