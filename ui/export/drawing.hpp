// Writes anything that a painter can draw as PNG, SVG or PDF. Each of these throws with cause and remedy.
#pragma once

#include <QImage>
#include <QPainter>
#include <functional>

#include "core/support/files.hpp"

namespace lanescope::ui {

constexpr int usual_scale = 2;
constexpr int max_rows_in_picture = 500;
constexpr const char* picture_formats = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)";

struct Drawing {
  QSize size;
  std::function<void(QPainter&)> paint;
  QString title;
  QString description;
};

QImage draw_image(const Drawing& drawing, int scale);
bool has_pages(const fs::path& path);
// In the format that the name ends with. One without pages takes only the first. `scale` is for a PNG.
void save_drawings(const std::vector<Drawing>& pages, int scale, const fs::path& path);

}  // namespace lanescope::ui
