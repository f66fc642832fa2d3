#include "ui/painting/notes_painter.hpp"

#include <format>
#include <ranges>

#include "core/support/text.hpp"

namespace lanescope::ui {
namespace {

constexpr int notes_margin = 12;
constexpr std::size_t max_notes_shown = 100;  // thousands would make a picture of a gigabyte
constexpr int wrapping = Qt::TextWordWrap;

int badge_side() { return QFontMetrics(text_font()).height() + 4; }

void add_numbers_on(const Listing& listing, RowRange rows, std::set<int>& numbers) {
  for (const Callout& callout : listing.callouts) {
    if (rows.count > 0 && listing.folds.positions_of(callout.rows).overlaps(rows)) numbers.insert(callout.number);
  }
}

}  // namespace

NotesPainter::NotesPainter(const KernelScene& scene, const Frame& frame, int width) : width_(width) {
  std::set<int> numbers;
  for (const PaneKind& kind : all_panes) {
    if (const Listing* listing = scene.listing(kind.pane)) add_numbers_on(*listing, frame[kind.pane], numbers);
  }
  lay_out(numbers, [&](int number) -> std::string_view { return scene.notes()[number - 1].text; });
}

NotesPainter::NotesPainter(const Listing& listing, RowRange rows, const std::vector<std::string>& texts, int width)
    : width_(width) {
  std::set<int> numbers;
  add_numbers_on(listing, rows, numbers);
  lay_out(numbers, [&](int number) -> std::string_view { return texts[number - 1]; });
}

void NotesPainter::lay_out(const std::set<int>& numbers, const std::function<std::string_view(int)>& text_of) {
  const int left = notes_margin + badge_side() + 6;
  int top = notes_margin - 2;
  for (const int number : numbers | std::views::take(max_notes_shown)) {
    QStringList lines;
    for (const std::string_view line : split(text_of(number), '\n')) lines += qt(printable(line));
    if (entries_.size() + 1 == max_notes_shown && numbers.size() > max_notes_shown)
      lines += qt(std::format("And {}.", counted(numbers.size() - max_notes_shown, "more note")));
    const QRect room(left, top, std::max(width_ - left - notes_margin, 200), 0);
    const int height = QFontMetrics(text_font()).boundingRect(room, wrapping, lines.join('\n')).height();
    entries_.push_back({number, lines.join('\n'), room.adjusted(0, 0, 0, height)});
    top += height + 8;
    height_ = top + 2;
  }
}

void NotesPainter::paint(QPainter& painter, QPoint corner, const Theme& theme) const {
  if (entries_.empty()) return;
  painter.fillRect(QRect(corner, QSize(width_, height_)), theme.background);
  painter.fillRect(QRect(corner, QSize(width_, 1)), theme.rule);
  for (const Entry& entry : entries_) {
    const QRect area = entry.area.translated(corner);
    paint_badge(painter, {corner.x() + notes_margin, area.top() - 2, badge_side(), badge_side()}, entry.number, theme);
    painter.setFont(text_font());
    painter.setPen(theme.text);
    painter.drawText(area, wrapping, entry.text);
  }
}

}  // namespace lanescope::ui
