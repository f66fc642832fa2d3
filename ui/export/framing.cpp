#include "ui/export/framing.hpp"

#include <QRegularExpression>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace lanescope::ui {
namespace {

constexpr int usual_rows = 40;
constexpr int fewest_code_rows = 24;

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

std::unique_ptr<KernelScene> scene_with_lines(const std::shared_ptr<const OpenProfile>& opened, const LineRange& range,
                                              const SceneOptions& options) {
  const Profile& profile = opened->profile;
  std::optional<std::tuple<Badness, std::size_t, std::uint32_t>> worst;  // with its kernel and file
  for (const std::size_t kernel : opened->survey.kernels()) {
    for (const std::uint32_t file : files_of(profile.kernels[kernel], profile)) {
      if (profile.sources[file].path != range.path) continue;
      const KernelCounts& counts = opened->survey.of(kernel).counts;
      for (const SourceListing listing(profile, counts, file, options.inlining); const Line& line : listing.lines()) {
        if (line.place->line < range.from || line.place->line > range.to) continue;
        worst = std::max(worst, std::optional(std::tuple(badness(line.counts, *options.topic), kernel, file)));
      }
    }
  }
  if (!worst) {
    throw Error("No chosen kernel has code on lines {} to {} of {}. 'lanescope report' lists the lines that ran.",
                range.from, range.to, range.path);
  }
  auto scene = std::make_unique<KernelScene>(opened, std::get<1>(*worst), options);
  scene->select_worst_in(std::get<2>(*worst), range.from, range.to);
  return scene;
}

// The kernel's own lines, with a little context.
RowRange rows_of_kernel(const SourceListing& source) {
  if (source.lines().empty()) return {};
  const int first = std::max(0, source.row_from(source.lines().front().place->line) - 1);
  return source.folds.positions_of(
      {first, std::min(source.size(), source.row_from(source.lines().back().place->line) + 2) - first});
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

std::size_t first_measured(const Survey& survey) {
  const auto found =
      std::ranges::find_if(survey.kernels(), [&](std::size_t each) { return survey.total_of(each).ran(); });
  return found != survey.kernels().end() ? *found : survey.kernels().front();
}

std::unique_ptr<KernelScene> choose_scene(const std::shared_ptr<const OpenProfile>& opened,
                                          const std::optional<LineRange>& lines, const FrameRequest& request) {
  SceneOptions options{.inlining = request.inlining, .topic = request.topic != nullptr ? request.topic : &main_topic()};
  if (lines) return scene_with_lines(opened, *lines, options);
  std::vector<Finding> findings =
      request.topic != nullptr ? opened->survey.findings(*request.topic) : opened->survey.findings();
  if (request.whole_kernel && request.topic == nullptr)
    std::erase_if(findings, [](const Finding& finding) { return !finding.topic->bar; });
  if (!findings.empty()) options.topic = findings.front().topic;
  auto scene = std::make_unique<KernelScene>(
      opened, findings.empty() ? first_measured(opened->survey) : findings.front().kernel, options);
  if (!findings.empty()) scene->select_line_of(findings.front().cause.instruction);
  return scene;
}

// Returns the rows that each stands on.
std::vector<RowRange> add_notes(KernelScene& scene, const std::vector<AskedNote>& asked,
                                const std::optional<LineRange>& lines) {
  std::vector<Note> notes = scene.notes();
  std::vector<RowRange> noted;
  for (const auto& [range, text] : asked) {
    const SourceListing& source = *scene.source();
    noted.push_back(source.rows_of(range.from, range.to));
    if (range.path != scene.profile().sources[source.file()].path || noted.back().count == 0 ||
        (lines && (range.to < lines->from || range.from > lines->to))) {
      throw Error(
          "The note on line {} of {} would not be in the picture. Choose lines of one source that hold all notes.",
          range.from, range.path);
    }
    notes.push_back({static_cast<std::uint32_t>(scene.kernel_index()), source.file(), range.from, range.to, text});
  }
  scene.set_notes(notes);
  return noted;
}

}  // namespace

Frame frame_of_selection(const KernelScene& scene) {
  return for_each_pane([&](Pane pane) {
    const Listing* listing = scene.listing(pane);
    if (listing == nullptr || !listing->focus()) return RowRange();
    return listing->folds.positions_of(listing->current
                                           ? listing->selection()
                                           : spanning({listing->related.front(), 1}, {listing->related.back(), 1}));
  });
}

Frame frame_of_kernel(const KernelScene& scene) {
  return for_each_pane([&](Pane pane) {
    if (scene.listing(pane) == nullptr) return RowRange();
    return pane == Pane::source ? rows_of_kernel(*scene.source()) : RowRange{0, scene.listing(pane)->positions()};
  });
}

Frame with_only(const KernelScene& scene, const Frame& frame, std::optional<Pane> only) {
  if (!scene.topic().bar) return {};
  if (only == Pane::source && frame[Pane::source].count == 0)
    throw Error("There are no source lines here. Export the SASS.");
  return for_each_pane([&](Pane pane) { return only.value_or(pane) == pane ? frame[pane] : RowRange(); });
}

FramedScene frame_scene(const std::shared_ptr<const OpenProfile>& opened, const FrameRequest& request) {
  std::vector<AskedNote> notes;
  notes.reserve(request.notes.size());
  for (const std::string& note : request.notes) notes.push_back(parse_note(opened->profile, note));
  if (request.topic != nullptr && !request.topic->bar && !notes.empty())
    throw Error("A note stands on lines, which --show {} does not show.", request.topic->name);
  std::optional<LineRange> lines;
  if (!request.lines.empty()) lines = parse_line_range(opened->profile, request.lines);
  std::unique_ptr<KernelScene> scene =
      choose_scene(opened, notes.empty() || lines ? lines : notes.front().first, request);
  scene->set_look(request.look);
  const std::vector<RowRange> noted = add_notes(*scene, notes, lines);

  const SourceListing* source = scene->source();
  Frame frame = frame_of_kernel(*scene);
  RowRange& source_rows = frame[Pane::source];
  if (lines) {
    source_rows = source->folds.positions_of(source->rows_of(lines->from, lines->to));
  } else {
    if (!request.whole_kernel && source_rows.count > usual_rows)
      source_rows = source->positions_around_selection(usual_rows);
    for (const RowRange rows : noted) source_rows = spanning(source_rows, source->folds.positions_of(rows));
  }
  for (const PaneKind& kind : all_panes) {
    const Listing* code = scene->listing(kind.pane);
    if (code != nullptr && code != source && !request.whole_kernel)
      frame[kind.pane] = code->positions_around_selection(std::max(fewest_code_rows, source_rows.count));
  }
  return {std::move(scene), frame};
}

}  // namespace lanescope::ui
