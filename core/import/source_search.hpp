#pragma once

#include <map>

#include "core/support/files.hpp"

namespace lanescope {

// Finds, under one folder, sources that were compiled somewhere else.
class SourceSearch {
 public:
  explicit SourceSearch(const fs::path& folder);  // with an empty one it finds nothing

  // The file whose path ends most like this one. Empty if none has its name, or several fit equally.
  [[nodiscard]] fs::path find(const fs::path& compiled) const;

 private:
  std::multimap<fs::path, fs::path> by_name_;
};

}  // namespace lanescope
