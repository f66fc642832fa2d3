#include "ui/export/line_ranges.hpp"

#include <QRegularExpression>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {
namespace {

LineRange parse_line_range(const Profile& profile, const std::string& text) {
  const QRegularExpressionMatch parts = QRegularExpression(R"(^(.+):(\d{1,9})(?:-(\d{1,9}))?$)").match(qt(text));
  LineRange range{"", parts.captured(2).toUInt(), parts.captured(parts.lastCapturedIndex()).toUInt()};
  if (range.from == 0 || range.to < range.from) {
    throw Error("'{}' is not a range of lines. Write SOURCE:FROM-TO, such as spmv.cu:10-30.", text);
  }

  const std::string tail = fs::path(parts.captured(1).toStdString()).lexically_normal();
  QStringList matching;
  QStringList all;
  for (const SourceFile& source : profile.sources) {
    all += qt(source.short_path);
    if (!has_path_tail(source.path, tail)) continue;
    range.path = source.path;
    matching += all.back();
  }
  matching.removeDuplicates();
  if (matching.empty()) {
    throw Error("The profile has no source {}. It has: {}.", tail, all.empty() ? "none" : all.join(", ").toStdString());
  }
  if (matching.size() > 1)
    throw Error("{} could be several sources. Write one of: {}.", tail, matching.join(", ").toStdString());
  return range;
}

AskedNote parse_note(const Profile& profile, const std::string& text) {
  const QRegularExpressionMatch parts =
      QRegularExpression(R"(^(.+?:[\d-]+)=(.+)$)", QRegularExpression::DotMatchesEverythingOption).match(qt(text));
  if (!parts.hasMatch())
    throw Error("'{}' is not a note. Write SOURCE:LINE=TEXT, such as 'spmv.cu:12=One long row'.", text);
  return {parse_line_range(profile, parts.captured(1).toStdString()), parts.captured(2).toStdString()};
}

}  // namespace

LinesAndNotes parse_lines_and_notes(const Profile& profile, const std::string& lines,
                                    const std::vector<std::string>& notes) {
  LinesAndNotes parsed;
  for (const std::string& note : notes) parsed.notes.push_back(parse_note(profile, note));
  if (!lines.empty()) parsed.lines = parse_line_range(profile, lines);
  return parsed;
}

void check_note_is_shown(const LineRange& note, bool has_rows, const std::optional<LineRange>& chosen) {
  if (has_rows && (!chosen || (note.path == chosen->path && note.to >= chosen->from && note.from <= chosen->to)))
    return;
  throw Error("The note on line {} of {} would not be in the picture. Choose lines of one source that hold all notes.",
              note.from, note.path);
}

void refuse_lines_without_code(const LineRange& range) {
  throw Error("No chosen kernel has code on lines {} to {} of {}. 'lanescope report' lists the lines that ran.",
              range.from, range.to, range.path);
}

}  // namespace lanescope::ui
