// Chooses the rows that a picture shows.
#pragma once

#include "ui/export/picture.hpp"

namespace lanescope::ui {

Frame frame_of_selection(const KernelScene& scene);
// The source is that of the file that the scene shows.
Frame frame_of_kernel(const KernelScene& scene);
// Throws if that leaves nothing to show.
Frame with_only(const KernelScene& scene, const Frame& frame, const PaneChoice& panes);

// What `lanescope export` is asked for. Each may be empty.
struct FrameRequest {
  std::string lines;               // SOURCE:FROM-TO
  std::vector<std::string> notes;  // SOURCE:LINE=TEXT
  Inlining inlining = Inlining::own;
  const Topic* topic = nullptr;  // none: that of the first finding
  Look look;
  bool whole_kernel = false;
};

struct FramedScene {
  std::unique_ptr<KernelScene> scene;
  Frame frame;
};

// Of the kernels that were surveyed, it takes the one with the first finding or the worst line. Throws with cause and
// remedy.
FramedScene frame_scene(const std::shared_ptr<const OpenProfile>& opened, const FrameRequest& request);

}  // namespace lanescope::ui
