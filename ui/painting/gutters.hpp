// What stands beside several rows of a listing at once.
#pragma once

#include "ui/painting/bars.hpp"
#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// A column of a listing. Its top is that of the first of `rows`.
struct Gutter {
  QRect area;
  RowRange rows;
  const Folds& folds;
  int row_height = 0;

  [[nodiscard]] int top_of(int row) const {
    const int position = folds.position_of(std::clamp(row, rows.first - 1, rows.last() + 1));
    return area.top() + (position - folds.position_of(rows.first)) * row_height;
  }
};

int arrows_width(const Listing& listing);
void paint_arrows(QPainter& painter, const Gutter& gutter, const Listing& listing, const Theme& theme);
void paint_callouts(QPainter& painter, const Gutter& gutter, const Listing& listing, const Theme& theme);
// A note's number in a disc that fills the square.
void paint_badge(QPainter& painter, const QRect& square, int number, const Theme& theme);

}  // namespace lanescope::ui
