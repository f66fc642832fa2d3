#include "ui/widgets/launch_view.hpp"

#include <QStyle>

#include "ui/basics/canvas.hpp"

namespace lanescope::ui {

LaunchView::LaunchView() {
  setObjectName("Launch");
  setAccessibleName("Launch");
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setWidgetResizable(true);
  setWidget(new Canvas([this](QPainter& painter, const QRect& area, const Theme& theme) {
    painter.fillRect(area, theme.background);
    if (painter_) painter_->paint(painter, {}, theme);
  }));
}

void LaunchView::show_scene(const KernelScene* scene) {
  scene_ = scene;
  setVisible(scene != nullptr);
  lay_out();
}

void LaunchView::resizeEvent(QResizeEvent* event) {
  QScrollArea::resizeEvent(event);
  lay_out();
}

void LaunchView::lay_out() {
  if (scene_ == nullptr) return painter_.reset();
  painter_.emplace(*scene_, width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent));
  setAccessibleDescription(painter_->text());
  widget()->setMinimumHeight(painter_->height());
  widget()->update();
}

}  // namespace lanescope::ui
