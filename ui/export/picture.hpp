#pragma once

#include <QImage>

#include "core/support/files.hpp"
#include "ui/painting/theme.hpp"
#include "ui/scene/kernel_scene.hpp"

namespace lanescope::ui {

// The rows that a picture shows.
struct Frame {
  RowRange source;
  RowRange sass;
};

// The scene under a caption and a legend, drawn by the painters that draw the screen.
QImage draw_picture(const KernelScene& scene, const Frame& frame, const Theme& theme);

// Throws with cause and remedy. Safe on any thread.
void save_png(const QImage& picture, const fs::path& path);

}  // namespace lanescope::ui
