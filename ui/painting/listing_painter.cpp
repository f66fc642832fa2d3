#include "ui/painting/listing_painter.hpp"

#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"
#include "ui/painting/gutters.hpp"

namespace lanescope::ui {
namespace {

constexpr int tab_letters = 4;

}  // namespace

ListingPainter::ListingPainter(const Listing& listing, const Theme& theme)
    : listing_(listing),
      theme_(theme),
      font_(code_font()),
      letter_width_(QFontMetrics(font_).horizontalAdvance('0')),
      row_height_(QFontMetrics(font_).height() + 4) {
  const int gap = letter_width_;
  const int title_width = QFontMetrics(text_font()).horizontalAdvance(listing.label_title);
  callouts_ = {gap / 2, listing.callout_lanes * row_height_};
  label_ = {gap + callouts_.width, std::max(title_width, std::max(4, listing.label_length) * (letter_width_ + 1)) + 2};
  share_ = {label_.left + label_.width + gap / 2, 7 * letter_width_};
  int left = share_.left + share_.width;
  for (const RowColumn& column : listing.columns) {
    numbers_.push_back({left, std::max(QFontMetrics(text_font()).horizontalAdvance(column.title),
                                       column.letters * (letter_width_ + 1)) +
                                  gap * 3 / 2});
    left += numbers_.back().width;
  }
  bar_ = {left + gap * 3 / 2, static_cast<int>(warp_size) * std::max(3, letter_width_ * 2 / 5)};
  mark_ = {bar_.left + bar_.width, gap * 5 / 2};
  arrows_ = {mark_.left + mark_.width, arrows_width(listing)};
  text_left_ = arrows_.left + arrows_.width;
}

int ListingPainter::width_for(RowRange positions) const {
  double widest = 0;
  for (int position = positions.first; position <= positions.last(); ++position) {
    const int row = listing_.folds.row_at(position);
    const Fold* fold = listing_.folds.around(row);
    QTextLayout layout(fold != nullptr ? listing_.describe(*fold) : listing_.text(row), font_);
    lay_out(layout);
    widest = std::max(widest, layout.lineAt(0).naturalTextWidth());
  }
  return text_left_ + qRound(widest) + 2 * letter_width_;
}

void ListingPainter::paint(QPainter& painter, const QRect& area, RowRange positions, int scrolled) const {
  painter.save();
  painter.setClipRect(area, Qt::IntersectClip);
  painter.fillRect(area, theme_.background);
  paint_header(painter, {area.topLeft(), QSize(area.width(), header_height())});
  QRect row_area(area.left(), area.top() + header_height(), area.width(), row_height_);
  positions.count = std::min(positions.count, listing_.positions() - positions.first);
  for (int position = positions.first; position <= positions.last(); ++position) {
    const int row = listing_.folds.row_at(position);
    const Fold* fold = listing_.folds.around(row);
    fold != nullptr ? paint_fold(painter, row_area, *fold) : paint_row(painter, row_area, row, scrolled);
    row_area.translate(0, row_height_);
  }
  const QRect body = area.adjusted(0, header_height(), 0, 0);
  const RowRange rows = listing_.folds.rows_at(positions);
  paint_callouts(painter, {callouts_.in(body), rows, listing_.folds, row_height_}, listing_, theme_);
  paint_arrows(painter, {arrows_.in(body), rows, listing_.folds, row_height_}, listing_, theme_);
  painter.restore();
}

QString ListingPainter::tooltip(int row, int x) const {
  if (listing_.folds.around(row) != nullptr) return "Click to unfold.";
  if (x < share_.left) return {};
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    if (x >= numbers_[i].left && x < numbers_[i].left + numbers_[i].width) return listing_.columns[i].meaning;
  }
  const Bar& style = *listing_.topic.bar;
  if (x < mark_.left) return x < bar_.left ? style.share : style.formula;
  if (row < 0) return {};
  if (x < arrows_.left) return listing_.is_cause(row) ? style.mark : "";
  return x < text_left_ ? "Branches that were taken. The red ones diverged." : listing_.about_text(row);
}

int ListingPainter::letter_at(int row, int x) const {
  QTextLayout layout(listing_.text(row), font_);
  lay_out(layout);
  return x < text_left_ ? -1 : layout.lineAt(0).xToCursor(x - text_left_, QTextLine::CursorOnCharacter);
}

void ListingPainter::paint_header(QPainter& painter, const QRect& area) const {
  painter.fillRect(area, theme_.panel);
  painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme_.rule);
  paint_text(painter, label_.in(area), listing_.label_title, text_font(), theme_.faint_text, Qt::AlignRight);
  paint_text(painter, share_.in(area), "Share", text_font(), theme_.faint_text, Qt::AlignRight);
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    paint_text(painter, numbers_[i].in(area), listing_.columns[i].title, text_font(), theme_.faint_text,
               Qt::AlignRight);
  }
  paint_text(painter, bar_.in(area), listing_.topic.bar->title, text_font(), theme_.faint_text);
  paint_text(painter, area.adjusted(text_left_, 0, 0, 0), listing_.text_title, heading_font(), theme_.text);
}

void ListingPainter::paint_row(QPainter& painter, const QRect& area, int row, int scrolled) const {
  if (listing_.selection().contains(row) || listing_.stepped_to == row) {
    painter.fillRect(area, theme_.current_row);
  } else if (std::ranges::binary_search(listing_.related, row)) {
    painter.fillRect(area, theme_.*listing_.related_tint);
  }
  paint_text(painter, label_.in(area), listing_.label(row), font_, theme_.faint_text, Qt::AlignRight);

  const std::optional<Counts> counts = listing_.counts(row);
  const bool never_ran = counts && !counts->ran();
  if (counts && counts->ran()) paint_counts(painter, area, row, *counts);
  if (listing_.is_cause(row)) paint_cause_mark(painter, mark_.in(area), theme_);

  QTextLayout layout(listing_.text(row), font_);
  QList<QTextLayout::FormatRange> formats = listing_.formats(row, theme_.dark);
  for (const auto& [start, length, is_underlined] : listing_.marks_on(row)) {
    QTextCharFormat& format = formats.emplace_back(QTextLayout::FormatRange{start, length, {}}).format;
    format.setBackground(theme_.marked_text);
    format.setFontUnderline(is_underlined);
  }
  layout.setFormats(formats);
  lay_out(layout);
  painter.save();
  painter.setClipRect(area.adjusted(text_left_, 0, 0, 0), Qt::IntersectClip);
  painter.setOpacity(never_ran ? 0.45 : 1);
  painter.setPen(theme_.text);
  layout.draw(&painter, QPointF(area.left() + text_left_ - scrolled,
                                area.top() + 2 + QFontMetrics(font_).ascent() - layout.lineAt(0).ascent()));
  painter.restore();
  painter.setOpacity(1);
}

void ListingPainter::paint_counts(QPainter& painter, const QRect& area, int row, const Counts& counts) const {
  // A cold row's bar is paler, so that it cannot look alarming.
  const bool cold = Counts::ratio(listing_.topic.whole(counts), listing_.largest) < 0.05;
  const QColor& color = cold ? theme_.faint_text : theme_.text;
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    paint_text(painter, numbers_[i].in(area), listing_.columns[i].text(row), font_, color, Qt::AlignRight);
  }
  if (listing_.topic.whole(counts) == 0) return;
  QFont share_font = font_;
  share_font.setBold(!cold && !listing_.repeats_others(row));
  const double share = listing_.topic.share(counts, listing_.total);
  paint_text(painter, share_.in(area),
             qt(listing_.repeats_others(row) ? '(' + percent(share) + ')' : percent(share, 1)), share_font, color,
             Qt::AlignRight);
  const QRect bar = bar_.in(area).adjusted(0, 3, 0, -3);
  painter.fillRect(bar, theme_.background);
  painter.setOpacity(cold ? 0.55 : 1);
  paint_bar(painter, bar, counts, listing_.topic, theme_);
  painter.setOpacity(1);
}

void ListingPainter::paint_fold(QPainter& painter, const QRect& area, const Fold& fold) const {
  painter.fillRect(area.adjusted(0, 1, 0, -1), theme_.panel);
  paint_text(painter, label_.in(area), "…", font_, theme_.faint_text, Qt::AlignRight);
  paint_text(painter, area.adjusted(text_left_, 0, 0, 0), listing_.describe(fold), text_font(), theme_.faint_text);
}

void ListingPainter::lay_out(QTextLayout& layout) const {
  QTextOption option(Qt::AlignLeft | Qt::AlignAbsolute);
  option.setWrapMode(QTextOption::NoWrap);
  option.setTextDirection(Qt::LeftToRight);
  option.setTabStopDistance(tab_letters * QFontMetricsF(font_).horizontalAdvance(' '));
  layout.setTextOption(option);
  layout.beginLayout();
  layout.createLine();
  layout.endLayout();
}

}  // namespace lanescope::ui
