#include "core/sources/source_text.hpp"

#include <fnmatch.h>

#include "core/support/text.hpp"

namespace lanescope {

SourceText::SourceText(const SourceFile& source) {
  if (!source.bytes) return;
  std::string_view rest = without_byte_order_mark(*source.bytes);
  // The preprocessor ends a line at LF, CR LF or CR, and at nothing else.
  while (!rest.empty()) {
    const auto end = std::ranges::find_if(rest, [](char byte) { return byte == '\n' || byte == '\r'; });
    lines_.emplace_back(rest.begin(), end);
    rest.remove_prefix(lines_.back().size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
  }
}

std::optional<std::string_view> SourceText::line(std::size_t number) const {
  if (number == 0 || number > lines_.size()) return std::nullopt;
  return lines_[number - 1];
}

std::vector<SourceText> texts_of(const Profile& profile) { return {profile.sources.begin(), profile.sources.end()}; }

bool has_path_tail(std::string_view path, std::string_view tail) {
  return path == tail || (path.ends_with(tail) && path[path.size() - tail.size() - 1] == '/');
}

std::size_t leave_out_sources(Profile& profile, const std::string& pattern) {
  std::size_t fitting = 0;
  for (SourceFile& source : profile.sources) {
    if (fnmatch(pattern.c_str(), source.path.c_str(), 0) != 0 &&
        fnmatch(("*/" + pattern).c_str(), source.path.c_str(), 0) != 0)
      continue;
    source.bytes.reset();
    ++fitting;
  }
  return fitting;
}

}  // namespace lanescope
