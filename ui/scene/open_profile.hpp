#pragma once

#include <memory>

#include "core/causes/findings.hpp"
#include "ui/strings.hpp"

namespace lanescope::ui {

// A profile with the analysis that concerns all of it. That can take a while, so it is made on a worker thread.
struct OpenProfile {
  explicit OpenProfile(Profile loaded);

  Profile profile;
  std::vector<std::size_t> kernels;  // the worst first
  std::vector<Counts> totals;        // by kernel index
  std::vector<Finding> findings;
  QString why_no_findings;
  std::size_t unmeasured_kernels = 0;
};

// Takes a file or a Qt resource. Throws with cause and remedy.
std::shared_ptr<const OpenProfile> open_profile(const QString& path);

struct Example {
  QString title;
  QString description;
  QString path;
};
std::vector<Example> examples();

}  // namespace lanescope::ui
