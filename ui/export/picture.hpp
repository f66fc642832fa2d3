#pragma once

#include "ui/painting/launch_painter.hpp"
#include "ui/painting/listing_painter.hpp"
#include "ui/painting/notes_painter.hpp"

namespace lanescope::ui {

// What a picture has above and below its rows.
struct Surroundings {
  bool header = true;
  bool panel = true;
};

// A scene under a caption and a legend, laid out for the painters that draw the screen. It points into the scene.
class Picture {
 public:
  Picture(const KernelScene& scene, const Frame& frame, const Theme& theme, Surroundings around, int least_width = 0);

  [[nodiscard]] QSize size() const { return {width_, height_}; }
  void paint(QPainter& painter) const;

 private:
  struct PaintedPane {
    ListingPainter painter;
    RowRange rows;
    int width;
  };

  static std::vector<PaintedPane> panes_for(const KernelScene& scene, const Frame& frame, const Theme& theme);
  [[nodiscard]] int panes_width() const;
  void paint_caption(QPainter& painter) const;

  const KernelScene& scene_;
  Theme theme_;
  bool has_header_;
  std::vector<PaintedPane> panes_;
  int width_;
  NotesPainter notes_;
  std::optional<LaunchPainter> launch_;
  QRect title_;
  QRect subtitle_;
  QRect listings_;
  QRect activity_;
  QRect notices_;
  int height_;
};

}  // namespace lanescope::ui
