#include "ui/comparing/comparison_picture.hpp"

#include "core/support/error.hpp"
#include "ui/painting/listing_painter.hpp"
#include "ui/painting/notes_painter.hpp"

namespace lanescope::ui {

Drawing before_and_after(const ComparisonScene& scene, const Theme& theme, const ComparisonFrame& frame,
                         bool with_summary) {
  if (frame.rows && frame.rows->count > max_rows_in_picture)
    throw Error("A picture holds at most {} rows. Choose fewer.", max_rows_in_picture);
  Both<RowRange> rows{};
  QSize pane(500, 0);
  for (const Side side : {before, after}) {
    const Listing* listing = scene.listings[side].get();
    if (listing == nullptr) continue;
    const bool follows = side == after && scene.is_aligned && scene.listings[before] != nullptr;
    rows[side] = follows ? rows[before] : frame.rows.value_or(listing->positions_around_selection(usual_compared_rows));
    const ListingPainter painter(*listing, theme);
    pane = pane.expandedTo({std::min(painter.width_for(rows[side]), 1200),
                            painter.header_height() + rows[side].count * painter.row_height() + 4});
  }
  const SummaryPainter summary(scene, 2 * pane.width());
  const int top = with_summary ? summary.height() : 0;
  std::optional<NotesPainter> notes;
  if (!frame.notes.empty()) notes.emplace(*scene.listings[after], rows[after], frame.notes, 2 * pane.width());
  const auto paint = [=, &scene](QPainter& painter) {
    if (with_summary) summary.paint(painter, theme);
    if (notes) notes->paint(painter, {0, top + pane.height()}, theme);
    for (const Side side : {before, after}) {
      const QRect area(QPoint(side * pane.width(), top), pane);
      painter.fillRect(area, theme.background);
      if (scene.listings[side] != nullptr)
        ListingPainter(*scene.listings[side], theme).paint(painter, area, rows[side]);
    }
    painter.fillRect(pane.width(), top, 1, pane.height(), theme.rule);
  };
  return {
      {2 * pane.width(), top + pane.height() + (notes ? notes->height() : 0)}, paint, summary.title(), summary.text()};
}

}  // namespace lanescope::ui
