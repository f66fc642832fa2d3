#include "ui/comparing/comparison_picture.hpp"

#include "ui/painting/listing_painter.hpp"

namespace lanescope::ui {

Drawing before_and_after(const ComparisonScene& scene, const Theme& theme) {
  constexpr int max_rows = 60;
  Both<RowRange> rows{};
  QSize pane(500, 0);
  for (const Side side : {before, after}) {
    const Listing* listing = scene.listings[side].get();
    if (listing == nullptr) continue;
    const bool follows = side == after && scene.is_aligned && scene.listings[before] != nullptr;
    rows[side] = follows ? rows[before] : listing->positions_around_selection(max_rows);
    const ListingPainter painter(*listing, theme);
    pane = pane.expandedTo({std::min(painter.width_for(rows[side]), 1200),
                            painter.header_height() + rows[side].count * painter.row_height() + 4});
  }
  const SummaryPainter summary(scene, 2 * pane.width());
  const auto paint = [=, &scene](QPainter& painter) {
    summary.paint(painter, theme);
    for (const Side side : {before, after}) {
      const QRect area(QPoint(side * pane.width(), summary.height()), pane);
      painter.fillRect(area, theme.background);
      if (scene.listings[side] != nullptr)
        ListingPainter(*scene.listings[side], theme).paint(painter, area, rows[side]);
    }
    painter.fillRect(pane.width(), summary.height(), 1, pane.height(), theme.rule);
  };
  return {{2 * pane.width(), summary.height() + pane.height()}, paint, summary.title(), summary.text()};
}

}  // namespace lanescope::ui
