#include "ui/painting/bars.hpp"

namespace lanescope::ui {
namespace {

constexpr int swatch_side = 11;
constexpr int swatch_gap = 6;
constexpr int key_gap = 16;

constexpr const char* cause_key = "Cause";

int key_width(const char* name) {
  return swatch_side + swatch_gap + QFontMetrics(text_font()).horizontalAdvance(name) + 2;
}

}  // namespace

void paint_bar(QPainter& painter, const QRect& area, const Counts& counts, const Topic& topic, const Theme& theme) {
  std::uint64_t sum = 0;
  int left = 0;
  for (const Bar::Part& part : topic.bar->parts) {
    sum += part.amount(counts);
    const int right = qRound(area.width() * Counts::ratio(sum, topic.whole(counts)));
    if (right > left) painter.fillRect(area.left() + left, area.top(), right - left, area.height(), theme[part.tint]);
    left = right;
  }
}

void paint_share(QPainter& painter, const QRect& area, double share, const QColor& color, const Theme& theme) {
  painter.fillRect(area, theme.rule);
  painter.fillRect(area.left(), area.top(), std::max(1, qRound(area.width() * share)), area.height(), color);
}

void paint_cause_mark(QPainter& painter, const QRect& area, const Theme& theme) {
  constexpr double radius = swatch_side / 2.0;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.text);
  painter.translate(QRectF(area).center());
  painter.drawPolygon(QPolygonF({{0, -radius}, {radius, 0}, {0, radius}, {-radius, 0}}));
  painter.restore();
}

int paint_key(QPainter& painter, const QRect& area, const Bar::Part& kind, const Theme& theme) {
  painter.fillRect(area.left(), area.top() + (area.height() - swatch_side) / 2, swatch_side, swatch_side,
                   theme[kind.tint]);
  paint_text(painter, area.adjusted(swatch_side + swatch_gap, 0, 0, 0), kind.name, text_font(), theme.text);
  return key_width(kind.name);
}

QSize legend_size(const Topic& topic, bool with_cause) {
  if (!topic.bar) return {0, 0};
  int width = with_cause ? key_width(cause_key) : -key_gap;
  for (const Bar::Part& kind : topic.bar->parts) width += key_width(kind.name) + key_gap;
  return {width, QFontMetrics(text_font()).height()};
}

void paint_legend(QPainter& painter, const QRect& area, const Topic& topic, const Theme& theme, bool with_cause) {
  if (!topic.bar) return;
  QRect rest = area;
  for (const Bar::Part& kind : topic.bar->parts)
    rest.setLeft(rest.left() + paint_key(painter, rest, kind, theme) + key_gap);
  if (!with_cause) return;
  paint_cause_mark(painter, {rest.topLeft(), QSize(swatch_side, rest.height())}, theme);
  paint_text(painter, rest.adjusted(swatch_side + swatch_gap, 0, 0, 0), cause_key, text_font(), theme.text);
}

void paint_text(QPainter& painter, const QRect& area, const QString& text, const QFont& font, const QColor& color,
                Qt::Alignment alignment) {
  painter.setFont(font);
  painter.setPen(color);
  painter.drawText(area, static_cast<int>(alignment) | Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
}

}  // namespace lanescope::ui
