#pragma once

#include <QWidget>

#include "ui/painting/activity_painter.hpp"

namespace lanescope::ui {

// The panel under the panes. Its links take a click, or the arrow keys and Enter.
class ActivityView : public QWidget {
  Q_OBJECT

 public:
  ActivityView();

  void show_activity(const Activity& activity);
  [[nodiscard]] std::vector<PlacedLink> links() const { return activity_links(activity_, width()); }

 Q_SIGNALS:
  void link_chosen(lanescope::Link link);  // a copy, as following it replaces the activity

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] const Link* link_at(QPoint point) const;

  Activity activity_;
  std::size_t focused_link_ = 0;
};

}  // namespace lanescope::ui
