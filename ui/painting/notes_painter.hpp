#pragma once

#include "ui/painting/gutters.hpp"
#include "ui/scene/kernel_scene.hpp"

namespace lanescope::ui {

// The texts of the notes whose callouts stand on some rows, one under the other.
class NotesPainter {
 public:
  NotesPainter(const KernelScene& scene, const Frame& frame, int width);
  // `texts` has those of all callouts.
  NotesPainter(const Listing& listing, RowRange rows, const std::vector<std::string>& texts, int width);

  [[nodiscard]] int height() const { return height_; }
  void paint(QPainter& painter, QPoint corner, const Theme& theme) const;

 private:
  struct Entry {
    int number;
    QString text;
    QRect area;
  };

  void lay_out(const std::set<int>& numbers, const std::function<std::string_view(int)>& text_of);

  std::vector<Entry> entries_;
  int width_;
  int height_ = 0;
};

}  // namespace lanescope::ui
