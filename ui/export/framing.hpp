// Chooses what a picture shows when there is no window to take it from.
#pragma once

#include "ui/export/picture.hpp"

namespace lanescope::ui {

struct FramedScene {
  std::unique_ptr<KernelScene> scene;
  Frame frame;
};

// `kernel` is a regular expression and `lines` is SOURCE:FROM-TO; either may be empty. Of the kernels that fit, it
// takes the one with the worst finding or line. Throws with cause and remedy.
FramedScene frame_scene(const std::shared_ptr<const OpenProfile>& opened, const std::string& kernel,
                        const std::string& lines, Inlining inlining = Inlining::own);

}  // namespace lanescope::ui
