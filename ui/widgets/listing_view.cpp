#include "ui/widgets/listing_view.hpp"

#include <QKeyEvent>
#include <QScrollBar>
#include <QToolTip>
#include <utility>

#include "ui/basics/strings.hpp"
#include "ui/scene/navigation.hpp"

namespace lanescope::ui {

ListingView::ListingView(const QString& name) {
  setObjectName(name);
  setAccessibleName(name);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  viewport()->setMouseTracking(true);
  setVerticalScrollBar(heat_);
  horizontalScrollBar()->setSingleStep(24);
  connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { placed_by_user_ = true; });
}

void ListingView::set_listing(const Listing* listing, const QString& text_when_empty) {
  listing_ = listing != nullptr && listing->size() > 0 ? listing : nullptr;
  text_when_empty_ = text_when_empty;
  hovered_.clear();
  under_mouse_.reset();
  positions_ = 0;
  placed_by_user_ = false;
  widest_ = 0;
  verticalScrollBar()->setRange(0, 0);
  horizontalScrollBar()->setRange(0, 0);
  update_scroll_bars();
  if (listing_ != nullptr) verticalScrollBar()->setValue(listing_->positions_around_selection(rows_that_fit()).first);
  viewport()->update();
}

void ListingView::refresh() {
  update_scroll_bars();
  viewport()->update();
}

void ListingView::show_selection() {
  refresh();
  const std::optional<int> focus = listing_ == nullptr ? std::nullopt : listing_->focus();
  if (focus) setAccessibleDescription(rows_as_text(*listing_, {*focus, 1}).simplified());
  if (!focus || visible_positions().contains(listing_->folds.position_of(*focus))) return;
  verticalScrollBar()->setValue(listing_->positions_around_selection(rows_that_fit()).first);
}

void ListingView::show_hovered(std::vector<int> rows) {
  hovered_ = std::move(rows);
  viewport()->update();
}

RowRange ListingView::visible_positions() const {
  if (listing_ == nullptr) return {};
  const int first = verticalScrollBar()->value();
  return {first, std::min(rows_that_fit(), listing_->positions() - first)};
}

QRect ListingView::row_rect(int row) const {
  const ListingPainter rows = painter();
  const int above = listing_->folds.position_of(row) - verticalScrollBar()->value();
  return {0, rows.header_height() + above * rows.row_height(), viewport()->width(), rows.row_height()};
}

bool ListingView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Leave) Q_EMIT row_hovered(under_mouse_ = std::nullopt);
  if (event->type() != QEvent::ToolTip || listing_ == nullptr) return QAbstractScrollArea::viewportEvent(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  const QString text = painter().tooltip(row_at(help.pos()).value_or(-1), help.x());
  QToolTip::showText(help.globalPos(), text.isEmpty() ? text : plain_tooltip(text), this);
  return true;
}

void ListingView::paintEvent(QPaintEvent* /*event*/) {
  QPainter canvas(viewport());
  if (listing_ != nullptr) {
    const RowRange shown = visible_positions();
    painter().paint(canvas, viewport()->rect(), {shown.first, shown.count + 1}, horizontalScrollBar()->value());
    if (hasFocus())
      canvas.fillRect(0, painter().header_height() - 2, viewport()->width(), 2, Theme::matching(palette()).hover);
    return paint_hovered(canvas);
  }
  const Theme theme = Theme::matching(palette());
  canvas.fillRect(viewport()->rect(), theme.background);
  canvas.setPen(theme.faint_text);
  canvas.drawText(viewport()->rect().adjusted(32, 0, -32, 0), Qt::AlignCenter | Qt::TextWordWrap, text_when_empty_);
}

void ListingView::paint_hovered(QPainter& canvas) const {
  const RowRange shown = listing_->folds.rows_at(visible_positions());
  QRegion rows;
  for (auto row = std::ranges::lower_bound(hovered_, shown.first); row != hovered_.end() && *row <= shown.last() + 1;
       ++row) {
    rows += row_rect(*row);
  }
  canvas.setPen(QPen(Theme::matching(palette()).hover, 1));
  for (const QRect& stretch : rows) canvas.drawRect(QRectF(stretch).adjusted(0.5, 0.5, -0.5, -0.5));
}

void ListingView::resizeEvent(QResizeEvent* /*event*/) {
  update_scroll_bars();
  // The first size comes only after the selection, and a notice above may change it again.
  if (listing_ != nullptr && !placed_by_user_) {
    verticalScrollBar()->setValue(listing_->positions_around_selection(rows_that_fit()).first);
  }
}

void ListingView::scrollContentsBy(int /*dx*/, int dy) {
  if (dy != 0) update_scroll_bars();
  viewport()->update();
}

void ListingView::mousePressEvent(QMouseEvent* event) {
  const std::optional<int> row = row_at(event->pos());
  // The context menu is for the selection, if it is opened there.
  if (!row || (event->button() != Qt::LeftButton && listing_->selection().contains(*row))) return;
  placed_by_user_ = true;
  if (listing_->folds.around(*row) == nullptr) {
    const int letter = painter().letter_at(*row, event->pos().x() + horizontalScrollBar()->value());
    choose(*row, event->modifiers().testFlag(Qt::ShiftModifier));
    return Q_EMIT letter_clicked(*row, letter);
  }
  Q_EMIT fold_chosen(*row);
  refresh();
}

void ListingView::mouseMoveEvent(QMouseEvent* event) {
  if (const std::optional<int> row = row_at(event->pos()); row != under_mouse_) Q_EMIT row_hovered(under_mouse_ = row);
  if (listing_ == nullptr || !listing_->current || !event->buttons().testFlag(Qt::LeftButton)) return;
  const int row = listing_->folds.row_at(std::clamp(position_at(event->pos()), 0, listing_->positions() - 1));
  if (row != listing_->current) choose(row, true);
}

int ListingView::position_at(QPoint point) const {
  const ListingPainter rows = painter();
  return verticalScrollBar()->value() +
         qFloor((point.y() - rows.header_height()) / static_cast<double>(rows.row_height()));
}

std::optional<int> ListingView::row_at(QPoint point) const {
  if (listing_ == nullptr) return std::nullopt;
  const int position = position_at(point);
  if (position < verticalScrollBar()->value() || position >= listing_->positions()) return std::nullopt;
  return listing_->folds.row_at(position);
}

void ListingView::keyPressEvent(QKeyEvent* event) {
  if (listing_ == nullptr) return QAbstractScrollArea::keyPressEvent(event);
  const Folds& folds = listing_->folds;
  const int row = listing_->focus().value_or(folds.row_at(verticalScrollBar()->value()));
  const std::map<int, int> targets{{Qt::Key_Up, row - 1},
                                   {Qt::Key_Down, row + 1},
                                   {Qt::Key_PageUp, folds.row_at(folds.position_of(row) - rows_that_fit())},
                                   {Qt::Key_PageDown, folds.row_at(folds.position_of(row) + rows_that_fit())},
                                   {Qt::Key_Home, 0},
                                   {Qt::Key_End, listing_->size()},
                                   {Qt::Key_Return, row},
                                   {Qt::Key_Enter, row}};
  const auto target = targets.find(event->key());
  if (target == targets.end()) return QAbstractScrollArea::keyPressEvent(event);
  choose(std::clamp(target->second, 0, listing_->size() - 1), event->modifiers().testFlag(Qt::ShiftModifier));
}

int ListingView::rows_that_fit() const {
  const ListingPainter rows = painter();
  return std::max(1, (viewport()->height() - rows.header_height()) / rows.row_height());
}

void ListingView::update_scroll_bars() {
  const int positions = listing_ == nullptr ? 0 : listing_->positions();
  if (std::exchange(positions_, positions) != positions || positions == 0) heat_->set_listing(listing_);
  if (listing_ == nullptr) return;
  verticalScrollBar()->setPageStep(rows_that_fit());
  verticalScrollBar()->setRange(0, std::max(0, positions - rows_that_fit()));
  // Only rows that were on the screen are measured, so this range grows while the user scrolls.
  QScrollBar& across = *horizontalScrollBar();
  widest_ = std::max(widest_, painter().width_for(visible_positions()));
  across.setPageStep(viewport()->width());
  across.setRange(0, std::max(0, widest_ - viewport()->width()));
}

void ListingView::choose(int row, bool extend) {
  placed_by_user_ = true;
  QScrollBar& bar = *verticalScrollBar();
  const int position = listing_->folds.position_of(row);
  bar.setValue(std::clamp(bar.value(), position - rows_that_fit() + 1, position));
  Q_EMIT row_chosen(row, extend);
}

}  // namespace lanescope::ui
