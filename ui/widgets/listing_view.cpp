#include "ui/widgets/listing_view.hpp"

#include <QKeyEvent>
#include <QScrollBar>
#include <QToolTip>

#include "ui/strings.hpp"

namespace lanescope::ui {

ListingView::ListingView(const QString& name) {
  setObjectName(name);
  setAccessibleName(name);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setVerticalScrollBar(heat_);
  horizontalScrollBar()->setSingleStep(24);
  connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { placed_by_user_ = true; });
}

void ListingView::set_listing(const Listing* listing, const QString& text_when_empty) {
  listing_ = listing != nullptr && listing->size() > 0 ? listing : nullptr;
  text_when_empty_ = text_when_empty;
  heat_->set_listing(listing_);
  placed_by_user_ = false;
  widest_ = 0;
  verticalScrollBar()->setRange(0, 0);
  horizontalScrollBar()->setRange(0, 0);
  update_scroll_bars();
  if (listing_ != nullptr) verticalScrollBar()->setValue(listing_->rows_around_selection(rows_that_fit()).first);
  viewport()->update();
}

void ListingView::show_selection() {
  viewport()->update();
  const std::optional<int> focus = listing_ == nullptr ? std::nullopt : listing_->focus();
  const RowRange rows = visible_rows();
  if (!focus || (*focus >= rows.first && *focus < rows.first + rows.count)) return;
  verticalScrollBar()->setValue(listing_->rows_around_selection(rows.count).first);
}

RowRange ListingView::visible_rows() const {
  if (listing_ == nullptr) return {};
  const int first = verticalScrollBar()->value();
  return {first, std::min(rows_that_fit(), listing_->size() - first)};
}

QRect ListingView::row_rect(int row) const {
  const ListingPainter rows = painter();
  return {0, rows.header_height() + (row - verticalScrollBar()->value()) * rows.row_height(), viewport()->width(),
          rows.row_height()};
}

bool ListingView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip || listing_ == nullptr) return QAbstractScrollArea::viewportEvent(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  const int row = row_at(help.pos());
  const QString text = painter().tooltip(row >= visible_rows().first && row < listing_->size() ? row : -1, help.x());
  QToolTip::showText(help.globalPos(), text.isEmpty() ? text : plain_tooltip(text), this);
  return true;
}

void ListingView::paintEvent(QPaintEvent* /*event*/) {
  QPainter canvas(viewport());
  if (listing_ != nullptr) {
    const RowRange rows = visible_rows();
    return painter().paint(canvas, viewport()->rect(), {rows.first, rows.count + 1}, horizontalScrollBar()->value());
  }
  const Theme theme = Theme::matching(palette());
  canvas.fillRect(viewport()->rect(), theme.background);
  canvas.setPen(theme.faint_text);
  canvas.drawText(viewport()->rect().adjusted(32, 0, -32, 0), Qt::AlignCenter | Qt::TextWordWrap, text_when_empty_);
}

void ListingView::resizeEvent(QResizeEvent* /*event*/) {
  update_scroll_bars();
  // The first size comes only after the selection, and a notice above may change it again.
  if (listing_ != nullptr && !placed_by_user_) {
    verticalScrollBar()->setValue(listing_->rows_around_selection(rows_that_fit()).first);
  }
}

void ListingView::scrollContentsBy(int /*dx*/, int dy) {
  if (dy != 0) update_scroll_bars();
  viewport()->update();
}

void ListingView::mousePressEvent(QMouseEvent* event) {
  if (listing_ == nullptr || event->button() != Qt::LeftButton) return;
  const int row = row_at(event->pos());
  if (row >= visible_rows().first && row < listing_->size())
    choose(row, event->modifiers().testFlag(Qt::ShiftModifier));
}

void ListingView::mouseMoveEvent(QMouseEvent* event) {
  if (listing_ == nullptr || !listing_->current || !event->buttons().testFlag(Qt::LeftButton)) return;
  if (const int row = std::clamp(row_at(event->pos()), 0, listing_->size() - 1); row != listing_->current)
    choose(row, true);
}

int ListingView::row_at(QPoint point) const {
  const int first = verticalScrollBar()->value();
  const QRect top = row_rect(first);
  return first + qFloor((point.y() - top.top()) / static_cast<double>(top.height()));
}

void ListingView::keyPressEvent(QKeyEvent* event) {
  if (listing_ == nullptr) return QAbstractScrollArea::keyPressEvent(event);
  const int row = listing_->focus().value_or(verticalScrollBar()->value());
  const std::map<int, int> targets{{Qt::Key_Up, row - 1},
                                   {Qt::Key_Down, row + 1},
                                   {Qt::Key_PageUp, row - rows_that_fit()},
                                   {Qt::Key_PageDown, row + rows_that_fit()},
                                   {Qt::Key_Home, 0},
                                   {Qt::Key_End, listing_->size()}};
  const auto target = targets.find(event->key());
  if (target == targets.end()) return QAbstractScrollArea::keyPressEvent(event);
  choose(std::clamp(target->second, 0, listing_->size() - 1), event->modifiers().testFlag(Qt::ShiftModifier));
}

int ListingView::rows_that_fit() const {
  const ListingPainter rows = painter();
  return std::max(1, (viewport()->height() - rows.header_height()) / rows.row_height());
}

void ListingView::update_scroll_bars() {
  if (listing_ == nullptr) return;
  verticalScrollBar()->setPageStep(rows_that_fit());
  verticalScrollBar()->setRange(0, std::max(0, listing_->size() - rows_that_fit()));
  // Only rows that were on the screen are measured, so this range grows while the user scrolls.
  QScrollBar& across = *horizontalScrollBar();
  widest_ = std::max(widest_, painter().width_for(visible_rows()));
  across.setPageStep(viewport()->width());
  across.setRange(0, std::max(0, widest_ - viewport()->width()));
}

void ListingView::choose(int row, bool extend) {
  placed_by_user_ = true;
  QScrollBar& bar = *verticalScrollBar();
  bar.setValue(std::clamp(bar.value(), row - rows_that_fit() + 1, row));
  Q_EMIT row_chosen(row, extend);
}

}  // namespace lanescope::ui
