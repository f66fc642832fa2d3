#include "ui/export/framing.hpp"

#include "core/support/error.hpp"
#include "ui/export/line_ranges.hpp"

namespace lanescope::ui {
namespace {

constexpr int usual_rows = 40;
constexpr int fewest_code_rows = 24;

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
  if (!worst) refuse_lines_without_code(range);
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
    check_note_is_shown(range, range.path == scene.profile().sources[source.file()].path && noted.back().count > 0,
                        lines);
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
    return listing->folds.positions_of(
        listing->current ? listing->selection()
                         : RowRange{listing->related.front(), 1}.spanning({listing->related.back(), 1}));
  });
}

Frame frame_of_kernel(const KernelScene& scene) {
  return for_each_pane([&](Pane pane) {
    if (scene.listing(pane) == nullptr) return RowRange();
    return pane == Pane::source ? rows_of_kernel(*scene.source()) : RowRange{0, scene.listing(pane)->positions()};
  });
}

Frame with_only(const KernelScene& scene, const Frame& frame, const PaneChoice& panes) {
  if (!scene.topic().bar) return {};
  const Frame shown = for_each_pane([&](Pane pane) { return panes.shows[pane] ? frame[pane] : RowRange(); });
  if (!panes.shows[Pane::sass] && std::ranges::all_of(shown, [](RowRange rows) { return rows.count == 0; }))
    throw Error("There are no {} lines here. Export the SASS.", panes.shows[Pane::source] ? "source" : "PTX");
  return shown;
}

FramedScene frame_scene(const std::shared_ptr<const OpenProfile>& opened, const FrameRequest& request) {
  const auto [lines, notes] = parse_lines_and_notes(opened->profile, request.lines, request.notes);
  if (request.topic != nullptr && !request.topic->bar && !notes.empty())
    throw Error("A note stands on lines, which --show {} does not show.", request.topic->name);
  std::unique_ptr<KernelScene> scene = choose_scene(opened, lines_or_first_note(lines, notes), request);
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
    for (const RowRange rows : noted) source_rows = source_rows.spanning(source->folds.positions_of(rows));
  }
  for (const PaneKind& kind : all_panes) {
    const Listing* code = scene->listing(kind.pane);
    if (code != nullptr && code != source && !request.whole_kernel)
      frame[kind.pane] = code->positions_around_selection(std::max(fewest_code_rows, source_rows.count));
  }
  return {std::move(scene), frame};
}

}  // namespace lanescope::ui
