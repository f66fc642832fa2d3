#pragma once

#include "common/line_programs.hpp"
#include "core/profile/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// The sources that the recorded code comes from, each once.
class SourceSnapshots {
 public:
  // If `only_under` is not empty, sources elsewhere get no content.
  explicit SourceSnapshots(const fs::path& only_under);

  // `copy` is where the collector would have kept it; if it did not, the file itself is read.
  std::uint32_t index_of(const CompiledFile& file, const fs::path& copy, CubinId cubin);
  std::vector<SourceFile> take() { return std::move(sources_); }

 private:
  [[nodiscard]] SourceFile snapshot(const CompiledFile& file, const fs::path& copy) const;

  std::string allowed_prefix_;
  // Files with neither content nor date are told apart by their cubin, as all of NVRTC's unnamed programs have one
  // name.
  std::multimap<std::pair<std::string, CubinId>, std::uint32_t> indices_;
  std::vector<SourceFile> sources_;
};

}  // namespace lanescope
