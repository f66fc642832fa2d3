// Lines and notes as `lanescope export` is given them. Each function throws with cause and remedy.
#pragma once

#include "core/analysis/lines.hpp"

namespace lanescope::ui {

struct LineRange {
  std::string path;  // as the profile has it
  std::uint32_t from = 0;
  std::uint32_t to = 0;

  [[nodiscard]] bool holds(const std::optional<Place>& place, const Profile& profile) const {
    return place && place->line >= from && place->line <= to && profile.sources[place->file].path == path;
  }
};

using AskedNote = std::pair<LineRange, std::string>;

struct LinesAndNotes {
  std::optional<LineRange> lines;
  std::vector<AskedNote> notes;
};

// `lines` is SOURCE:FROM-TO or empty, and each note is SOURCE:LINE=TEXT.
LinesAndNotes parse_lines_and_notes(const Profile& profile, const std::string& lines,
                                    const std::vector<std::string>& notes);
// The lines by which a picture's kernel is chosen.
inline std::optional<LineRange> lines_or_first_note(const std::optional<LineRange>& lines,
                                                    const std::vector<AskedNote>& notes) {
  return notes.empty() || lines ? lines : notes.front().first;
}
void check_note_is_shown(const LineRange& note, bool has_rows, const std::optional<LineRange>& chosen);
[[noreturn]] void refuse_lines_without_code(const LineRange& range);

}  // namespace lanescope::ui
