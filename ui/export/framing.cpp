#include "ui/export/framing.hpp"

#include <QRegularExpression>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace lanescope::ui {
namespace {

constexpr int usual_rows = 40;
constexpr int fewest_sass_rows = 24;

struct LineRange {
  std::string path;  // as the profile has it
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

LineRange parse_line_range(const Profile& profile, const std::string& text) {
  const QRegularExpressionMatch parts = QRegularExpression(R"(^(.+):(\d{1,9})(?:-(\d{1,9}))?$)").match(qt(text));
  LineRange range{"", parts.captured(2).toUInt(), parts.captured(parts.lastCapturedIndex()).toUInt()};
  if (range.from == 0 || range.to < range.from) {
    throw Error("'{}' is not a range of lines. Write SOURCE:FROM-TO, such as spmv.cu:10-30.", text);
  }

  const std::string tail = fs::path(parts.captured(1).toStdString()).lexically_normal();
  QStringList matching;
  QStringList all;
  for (std::uint32_t file = 0; file < profile.sources.size(); ++file) {
    all += qt(short_path(profile, file));
    if (!has_path_tail(profile.sources[file].path, tail)) continue;
    range.path = profile.sources[file].path;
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

std::unique_ptr<KernelScene> scene_with_lines(const std::shared_ptr<const OpenProfile>& opened,
                                              const std::vector<std::size_t>& kernels, const LineRange& range,
                                              Inlining inlining) {
  const Profile& profile = opened->profile;
  std::optional<std::tuple<std::uint64_t, std::uint64_t, std::size_t, std::uint32_t>>
      worst;  // lost, slots, kernel, file
  for (const std::size_t kernel : kernels) {
    for (const std::uint32_t file : files_of(profile.kernels[kernel], profile)) {
      if (profile.sources[file].path != range.path) continue;
      const KernelCounts& counts = opened->survey.of(kernel).counts;
      for (const SourceListing listing(profile, counts, file, inlining); const Line& line : listing.lines()) {
        if (line.place->line < range.from || line.place->line > range.to) continue;
        worst =
            std::max(worst, std::optional(std::tuple(line.counts.weighted_lost(), line.counts.slots(), kernel, file)));
      }
    }
  }
  if (!worst) {
    throw Error("No chosen kernel has code on lines {} to {} of {}. 'lanescope report' lists the lines that ran.",
                range.from, range.to, range.path);
  }
  auto scene = std::make_unique<KernelScene>(opened, std::get<2>(*worst), SceneOptions{.inlining = inlining});
  scene->select_worst_in(std::get<3>(*worst), range.from, range.to);
  return scene;
}

// The kernel's own lines, with a little context.
RowRange rows_of_kernel(const SourceListing* source) {
  if (source == nullptr || source->lines().empty()) return {};
  const int first = std::max(0, source->row_from(source->lines().front().place->line) - 1);
  return {first, std::min(source->size(), source->row_from(source->lines().back().place->line) + 2) - first};
}

RowRange spanning(RowRange one, RowRange other) {
  const int first = std::min(one.first, other.first);
  return {first, std::max(one.last(), other.last()) - first + 1};
}

using AskedNote = std::pair<LineRange, std::string>;

AskedNote parse_note(const Profile& profile, const std::string& text) {
  const QRegularExpressionMatch parts =
      QRegularExpression(R"(^(.+?:[\d-]+)=(.+)$)", QRegularExpression::DotMatchesEverythingOption).match(qt(text));
  if (!parts.hasMatch())
    throw Error("'{}' is not a note. Write SOURCE:LINE=TEXT, such as 'spmv.cu:12=One long row'.", text);
  return {parse_line_range(profile, parts.captured(1).toStdString()), parts.captured(2).toStdString()};
}

std::unique_ptr<KernelScene> choose_scene(const std::shared_ptr<const OpenProfile>& opened, const FrameRequest& request,
                                          const std::vector<AskedNote>& notes) {
  const std::vector<std::size_t>& kernels = opened->survey.kernels();
  if (!request.lines.empty())
    return scene_with_lines(opened, kernels, parse_line_range(opened->profile, request.lines), request.inlining);
  if (!notes.empty()) return scene_with_lines(opened, kernels, notes.front().first, request.inlining);

  const std::vector<Finding>& findings = opened->survey.findings();
  auto scene = std::make_unique<KernelScene>(opened, findings.empty() ? kernels.front() : findings.front().kernel,
                                             SceneOptions{.inlining = request.inlining});
  if (!findings.empty()) scene->select_line_of(findings.front().cause.instruction);
  return scene;
}

// The frame grows to hold them, unless the user has set it.
void add_notes(FramedScene& framed, const std::vector<AskedNote>& asked, bool may_grow) {
  KernelScene& scene = *framed.scene;
  std::vector<Note> notes = scene.notes();
  for (const auto& [range, text] : asked) {
    const SourceListing& source = *scene.source();
    const RowRange rows = source.rows_of(range.from, range.to);
    if (range.path != scene.profile().sources[source.file()].path || rows.count == 0 ||
        !(may_grow || rows.overlaps(framed.frame.source))) {
      throw Error(
          "The note on line {} of {} would not be in the picture. Choose lines of one source that hold all notes.",
          range.from, range.path);
    }
    if (may_grow) framed.frame.source = spanning(framed.frame.source, rows);
    notes.push_back({static_cast<std::uint32_t>(scene.kernel_index()), source.file(), range.from, range.to, text});
  }
  scene.set_notes(notes);
}

}  // namespace

Frame frame_of_selection(const KernelScene& scene) {
  const auto rows_in = [](const Listing* listing) {
    if (listing == nullptr || listing->current) return listing == nullptr ? RowRange() : listing->selection();
    return listing->related.empty() ? RowRange()
                                    : spanning({listing->related.front(), 1}, {listing->related.back(), 1});
  };
  return {rows_in(scene.source()), rows_in(&scene.sass())};
}

Frame frame_of_kernel(const KernelScene& scene) { return {rows_of_kernel(scene.source()), {0, scene.sass().size()}}; }

Frame with_panes(Frame frame, Panes panes) {
  if (panes == Panes::source && frame.source.count == 0)
    throw Error("There are no source lines here. Export the SASS.");
  return {panes == Panes::sass ? RowRange() : frame.source, panes == Panes::source ? RowRange() : frame.sass};
}

FramedScene frame_scene(const std::shared_ptr<const OpenProfile>& opened, const FrameRequest& request) {
  std::vector<AskedNote> notes;
  notes.reserve(request.notes.size());
  for (const std::string& note : request.notes) notes.push_back(parse_note(opened->profile, note));
  FramedScene framed{choose_scene(opened, request, notes)};
  const KernelScene& scene = *framed.scene;

  Frame& frame = framed.frame = frame_of_kernel(scene);
  if (!request.lines.empty()) {
    const LineRange range = parse_line_range(opened->profile, request.lines);
    frame.source = scene.source()->rows_of(range.from, range.to);
  } else if (!request.whole_kernel && frame.source.count > usual_rows) {
    frame.source = scene.source()->rows_around_selection(usual_rows);
  }
  add_notes(framed, notes, request.lines.empty());
  if (!request.whole_kernel)
    frame.sass = scene.sass().rows_around_selection(std::max(fewest_sass_rows, frame.source.count));
  return framed;
}

}  // namespace lanescope::ui
