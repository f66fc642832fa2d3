#pragma once

#include <QScrollArea>

#include "ui/painting/launch_painter.hpp"

namespace lanescope::ui {

// Stands in place of the panes, for a kernel's budget and occupancy.
class LaunchView : public QScrollArea {
 public:
  LaunchView();

  // The scene must outlive its time here. Null hides the view.
  void show_scene(const KernelScene* scene);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void lay_out();

  const KernelScene* scene_ = nullptr;
  std::optional<LaunchPainter> painter_;
};

}  // namespace lanescope::ui
