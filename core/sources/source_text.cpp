#include "core/sources/source_text.hpp"

#include <fnmatch.h>

#include "core/support/text.hpp"

namespace lanescope {

namespace {

constexpr std::size_t lines_between_marks = 16;

// The preprocessor ends a line at LF, CR LF or CR, and at nothing else.
std::string_view take_line(std::string_view& rest) {
  const std::string_view line(rest.begin(),
                              std::ranges::find_if(rest, [](char byte) { return byte == '\n' || byte == '\r'; }));
  rest.remove_prefix(line.size());
  rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
  return line;
}

}  // namespace

SourceText::SourceText(const SourceFile& source) {
  if (!source.bytes) return;
  for (std::string_view rest = without_byte_order_mark(*source.bytes); !rest.empty(); take_line(rest)) {
    if (size_++ % lines_between_marks == 0) marks_.push_back(rest);
  }
}

std::optional<std::string_view> SourceText::line(std::size_t number) const {
  if (number == 0 || number > size_) return std::nullopt;
  std::string_view rest = marks_[(number - 1) / lines_between_marks];
  for (std::size_t before = (number - 1) % lines_between_marks; before > 0; --before) take_line(rest);
  return take_line(rest);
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
