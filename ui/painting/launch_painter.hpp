#pragma once

#include <functional>

#include "core/topics/launch/launch_words.hpp"
#include "ui/painting/bars.hpp"
#include "ui/scene/kernel_scene.hpp"

namespace lanescope::ui {

// Draws what concerns a kernel's launches as a whole: its budget of instructions, and for each block shape its
// occupancy.
class LaunchPainter {
 public:
  LaunchPainter(const KernelScene& scene, int width);

  [[nodiscard]] int height() const { return bottom_; }
  [[nodiscard]] QString text() const { return words_.join('\n'); }  // for a screen reader
  void paint(QPainter& painter, QPoint corner, const Theme& theme) const;

 private:
  using Paint = std::function<void(QPainter&, const QRect&, const Theme&)>;

  void add(int height, Paint paint);
  void add_text(const QString& text, const QFont& font);
  void add_budget(const KernelCounts& counts);
  void add_occupancy(const Residency& residency, const Resources& resources);

  int width_;
  int line_;
  int bottom_ = 0;
  std::vector<std::pair<QRect, Paint>> blocks_;
  QStringList words_;
};

}  // namespace lanescope::ui
