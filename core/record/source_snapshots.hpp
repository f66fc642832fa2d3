#pragma once

#include "core/binary/line_table.hpp"
#include "core/profile/profile.hpp"

namespace lanescope {

// Reads each source that the recorded code comes from, once.
class SourceSnapshots {
 public:
  // If `only_under` is not empty, sources elsewhere get no content.
  explicit SourceSnapshots(const fs::path& only_under);

  std::uint32_t index_of(const LineTable::File& file);
  std::vector<SourceFile> take() { return std::move(sources_); }

 private:
  [[nodiscard]] SourceFile snapshot(const LineTable::File& file) const;

  std::string allowed_prefix_;
  std::map<LineTable::File, std::uint32_t> indices_;
  std::vector<SourceFile> sources_;
};

}  // namespace lanescope
