// A scene's picture as an image or a file. Each of these throws with cause and remedy.
#pragma once

#include "ui/export/drawing.hpp"
#include "ui/export/picture.hpp"

namespace lanescope::ui {

// A frame's rows, a page at a time.
std::vector<Frame> pages_of(const Frame& frame);

QImage draw_image(const KernelScene& scene, const Frame& frame, const Theme& theme, int scale, Surroundings around);
// In the format that the name ends with. `scale` is for a PNG.
void save_picture(const KernelScene& scene, const Frame& frame, const Theme& theme, int scale, const fs::path& path,
                  Surroundings around);

}  // namespace lanescope::ui
