#pragma once

#include <QAbstractScrollArea>

#include "ui/painting/listing_painter.hpp"
#include "ui/widgets/heat_scroll_bar.hpp"

namespace lanescope::ui {

// A pane of source or SASS. It touches only the rows that are on the screen.
class ListingView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit ListingView(const QString& name);

  // The listing must outlive its time here. If it is null or empty, `text_when_empty` is shown.
  void set_listing(const Listing* listing, const QString& text_when_empty);
  // After folds have opened or notes have changed.
  void refresh();
  // The same, and scrolls if the selection is out of sight.
  void show_selection();
  // Outlines these rows, which are in order.
  void show_hovered(std::vector<int> rows);

  [[nodiscard]] const Listing* listing() const { return listing_; }
  [[nodiscard]] RowRange visible_positions() const;
  [[nodiscard]] QRect row_rect(int row) const;

 Q_SIGNALS:
  void row_chosen(int row, bool extend = false);
  void row_hovered(std::optional<int> row);
  void fold_chosen(int row);
  void letter_clicked(int row, int letter);  // after its row was chosen

 protected:
  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void scrollContentsBy(int dx, int dy) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] ListingPainter painter() const { return {*listing_, Theme::matching(palette())}; }
  [[nodiscard]] int rows_that_fit() const;
  void update_scroll_bars();
  void choose(int row, bool extend);
  void paint_hovered(QPainter& canvas) const;
  [[nodiscard]] int position_at(QPoint point) const;
  [[nodiscard]] std::optional<int> row_at(QPoint point) const;

  HeatScrollBar* heat_ = new HeatScrollBar;

  const Listing* listing_ = nullptr;
  QString text_when_empty_;
  bool placed_by_user_ = false;
  int widest_ = 0;
  int positions_ = 0;  // as the scroll bar knows them
  std::vector<int> hovered_;
  std::optional<int> under_mouse_;
};

}  // namespace lanescope::ui
