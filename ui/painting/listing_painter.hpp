#pragma once

#include "ui/painting/bars.hpp"
#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// Draws a listing, on the screen and in exports: a header, then for each row its label, numbers, bar and text.
class ListingPainter {
 public:
  ListingPainter(const Listing& listing, const Theme& theme);

  [[nodiscard]] int row_height() const { return row_height_; }
  [[nodiscard]] int header_height() const { return row_height_ + 6; }
  // The width that shows all of the text at these positions.
  [[nodiscard]] int width_for(RowRange positions) const;

  // What a cell means. A row of -1 is the header.
  [[nodiscard]] QString tooltip(int row, int x) const;

  // The letter of the row's text that stands at `x`, if the text is not scrolled.
  [[nodiscard]] int letter_at(int row, int x) const;

  // Only the text moves with `scrolled`: the bars stay in view.
  void paint(QPainter& painter, const QRect& area, RowRange positions, int scrolled = 0) const;

 private:
  struct Column {
    int left;
    int width;

    [[nodiscard]] QRect in(const QRect& row) const { return {row.left() + left, row.top(), width, row.height()}; }
  };

  void paint_header(QPainter& painter, const QRect& area) const;
  void paint_row(QPainter& painter, const QRect& area, int row, int scrolled) const;
  void paint_counts(QPainter& painter, const QRect& area, int row, const Counts& counts) const;
  void paint_fold(QPainter& painter, const QRect& area, const Fold& fold) const;
  void lay_out(QTextLayout& layout) const;

  const Listing& listing_;
  Theme theme_;
  QFont font_;
  int letter_width_;
  int row_height_;
  Column label_{};
  Column share_{};
  std::vector<Column> numbers_;
  Column bar_{};
  Column mark_{};
  Column callouts_{};
  Column arrows_{};
  int text_left_;
};

}  // namespace lanescope::ui
