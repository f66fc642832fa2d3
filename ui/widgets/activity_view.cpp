#include "ui/widgets/activity_view.hpp"

#include <QMouseEvent>

namespace lanescope::ui {

ActivityView::ActivityView() {
  setObjectName("Thread activity");
  setAccessibleName("Thread activity");
  setFocusPolicy(Qt::TabFocus);
  setMouseTracking(true);
}

void ActivityView::show_activity(const Activity& activity) {
  activity_ = activity;
  focused_link_ = 0;
  setFixedHeight(activity_height(activity_, width()));
  setAccessibleDescription(QStringList{activity.title, activity.context, qt(activity.explanation.headline),
                                       qt(activity.explanation.details())}
                               .join('\n'));
  update();
}

void ActivityView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paint_activity(painter, rect(), activity_, Theme::matching(palette()));
  if (const std::vector<PlacedLink> placed = links(); hasFocus() && focused_link_ < placed.size()) {
    painter.setPen(Qt::DotLine);
    painter.drawRect(placed[focused_link_].area.adjusted(-3, 0, 2, -1));
  }
}

void ActivityView::resizeEvent(QResizeEvent* /*event*/) { setFixedHeight(activity_height(activity_, width())); }

void ActivityView::mouseMoveEvent(QMouseEvent* event) {
  setCursor(link_at(event->pos()) != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void ActivityView::mousePressEvent(QMouseEvent* event) {
  const Link* link = link_at(event->pos());
  if (link != nullptr && event->button() == Qt::LeftButton) Q_EMIT link_chosen(*link);
}

void ActivityView::keyPressEvent(QKeyEvent* event) {
  const std::vector<PlacedLink> placed = links();
  if (focused_link_ >= placed.size()) return QWidget::keyPressEvent(event);
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    Q_EMIT link_chosen(*placed[focused_link_].link);
  } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    focused_link_ = (focused_link_ + (event->key() == Qt::Key_Left ? placed.size() - 1 : 1)) % placed.size();
    update();
  } else {
    QWidget::keyPressEvent(event);
  }
}

const Link* ActivityView::link_at(QPoint point) const {
  for (const PlacedLink& placed : links()) {
    if (placed.area.contains(point)) return placed.link;
  }
  return nullptr;
}

}  // namespace lanescope::ui
