#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

// The lines of a source snapshot, numbered as the compiler numbers them. It points into the snapshot.
class SourceText {
 public:
  explicit SourceText(const SourceFile& source);

  [[nodiscard]] std::size_t size() const { return size_; }
  // From 1. None if the snapshot is missing or shorter.
  [[nodiscard]] std::optional<std::string_view> line(std::size_t number) const;

 private:
  // The rest of the text from every few lines on. An entry for each would take 16 times as much as a file of empty
  // lines.
  std::vector<std::string_view> marks_;
  std::size_t size_ = 0;
};

// The text of all sources, by file index.
std::vector<SourceText> texts_of(const Profile& profile);

bool has_path_tail(std::string_view path, std::string_view tail);

// Drops the text of those whose path, or a tail of it, fits this shell pattern. Returns how many fit.
std::size_t leave_out_sources(Profile& profile, const std::string& pattern);

}  // namespace lanescope
