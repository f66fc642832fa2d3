#include "ui/comparing/comparison_framing.hpp"

#include "core/support/error.hpp"
#include "ui/comparing/paired_listing.hpp"

namespace lanescope::ui {
namespace {

std::size_t kernel_with_code_on(const LineRange& range, const Comparison& comparison) {
  const auto has_code_there = [&](const ComparedLine& line) {
    return line.counts[after] && range.holds(line.pair.places[after], comparison.surveys[after]->profile());
  };
  for (std::size_t i = 0; i < comparison.kernels.size(); ++i) {
    if (std::ranges::any_of(comparison.kernels[i].files | std::views::join, has_code_there)) return i;
  }
  refuse_lines_without_code(range);
}

std::vector<AskedNote> stored_notes_on(const ComparedKernel& kernel, const Profile& profile) {
  std::vector<AskedNote> notes;
  for (const Note& note : profile.notes) {
    if (note.file && &profile.kernels[note.kernel] == &kernel.counts[after]->kernel())
      notes.emplace_back(LineRange{profile.sources[*note.file].path, note.from, note.to}, note.text);
  }
  return notes;
}

}  // namespace

FramedComparison frame_comparison(const std::shared_ptr<const OpenComparison>& opened, const FrameRequest& request) {
  const Profile& profile = opened->profiles[after]->profile;
  const auto [lines, notes] = parse_lines_and_notes(profile, request.lines, request.notes);
  const std::optional<LineRange> wanted = lines_or_first_note(lines, notes);
  FramedComparison framed{std::make_unique<ComparisonScene>(
      opened, wanted ? kernel_with_code_on(*wanted, opened->comparison) : 0, request.topic)};
  auto* later = dynamic_cast<PairedListing*>(framed.scene->listings[after].get());
  if (later == nullptr && wanted)
    throw Error("The earlier kernel has no source lines, so SASS is compared. Leave out --lines and --note.");
  if (later == nullptr) return framed;

  const auto add = [&](const AskedNote& note) {
    const RowRange rows = later->rows_of(note.first);
    if (rows.count == 0) return rows;
    framed.frame.notes.push_back(note.second);
    later->add_callout(rows, static_cast<int>(framed.frame.notes.size()));
    return rows;
  };
  std::ranges::for_each(stored_notes_on(framed.scene->kernel, profile), add);
  RowRange shown = lines ? later->rows_of(*lines) : later->positions_around_selection(usual_compared_rows);
  for (const AskedNote& note : notes) {
    const RowRange rows = add(note);
    check_note_is_shown(note.first, rows.count > 0, lines);
    if (!lines) shown = shown.spanning(rows);
  }
  if (wanted) framed.frame.rows = shown;
  return framed;
}

}  // namespace lanescope::ui
