#pragma once

#include <memory>

#include "core/findings/survey.hpp"
#include "core/profile/profile_file.hpp"
#include "core/sources/local_sources.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

// A profile with its analysis. That can take a while, so it is made on a worker thread.
struct OpenProfile {
  explicit OpenProfile(Profile loaded, const PathMappings& mappings = {}, const std::string& kernel_pattern = {});

  // Without the sources that were found on this machine.
  [[nodiscard]] Profile as_stored() const;

  Profile profile;
  std::map<std::uint32_t, fs::path> local_sources;  // those that it lacked, and where they were found
  Survey survey;
  std::optional<Fingerprint> fingerprint;  // of its file; none for an example or an import
};

// Whether it lies in the program, as a Qt resource.
inline bool is_example(const fs::path& path) { return path.native().starts_with(":/"); }

// Takes a file or an example. Throws with cause and remedy.
std::shared_ptr<const OpenProfile> open_profile(const fs::path& path, const PathMappings& mappings = {});

struct Example {
  QString title;
  QString description;
  fs::path path;
};
std::vector<Example> examples();

}  // namespace lanescope::ui
