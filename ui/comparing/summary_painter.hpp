#pragma once

#include "ui/comparing/comparison_scene.hpp"
#include "ui/painting/bars.hpp"

namespace lanescope::ui {

// Draws what stands above the two panes: the verdict, a table of the measures, and the findings that went or came.
class SummaryPainter {
 public:
  SummaryPainter(const ComparisonScene& scene, int width);

  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] QString title() const;
  [[nodiscard]] QString text() const;  // for a screen reader
  void paint(QPainter& painter, const Theme& theme) const;

 private:
  void paint_table(QPainter& painter, const Theme& theme) const;

  const ComparisonScene& scene_;
  std::vector<Change> changes_;
  QString words_;
  int width_;
  int line_;
  QRect table_;
  QRect words_area_;
  int height_;
};

}  // namespace lanescope::ui
