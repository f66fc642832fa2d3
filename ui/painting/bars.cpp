#include "ui/painting/bars.hpp"

namespace lanescope::ui {
namespace {

constexpr int swatch_side = 11;
constexpr int swatch_gap = 6;
constexpr int key_gap = 16;

int key_width(const SlotKind& kind) {
  return swatch_side + swatch_gap + QFontMetrics(text_font()).horizontalAdvance(kind.name) + 2;
}

}  // namespace

void paint_bar(QPainter& painter, const QRect& area, const Counts& counts, const Theme& theme) {
  std::uint64_t slots = 0;
  int left = 0;
  for (const SlotKind& kind : slot_kinds) {
    slots += (counts.*kind.slots)();
    const int right = qRound(area.width() * counts.share_of_slots(slots));
    if (right > left) painter.fillRect(area.left() + left, area.top(), right - left, area.height(), theme.*kind.color);
    left = right;
  }
}

int paint_key(QPainter& painter, const QRect& area, const SlotKind& kind, const Theme& theme) {
  painter.fillRect(area.left(), area.top() + (area.height() - swatch_side) / 2, swatch_side, swatch_side,
                   theme.*kind.color);
  paint_text(painter, area.adjusted(swatch_side + swatch_gap, 0, 0, 0), kind.name, text_font(), theme.text);
  return key_width(kind);
}

QSize legend_size() {
  int width = -key_gap;
  for (const SlotKind& kind : slot_kinds) width += key_width(kind) + key_gap;
  return {width, QFontMetrics(text_font()).height()};
}

void paint_legend(QPainter& painter, const QRect& area, const Theme& theme) {
  QRect rest = area;
  for (const SlotKind& kind : slot_kinds) rest.setLeft(rest.left() + paint_key(painter, rest, kind, theme) + key_gap);
}

void paint_text(QPainter& painter, const QRect& area, const QString& text, const QFont& font, const QColor& color,
                Qt::Alignment alignment) {
  painter.setFont(font);
  painter.setPen(color);
  painter.drawText(area, static_cast<int>(alignment) | Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
}

}  // namespace lanescope::ui
