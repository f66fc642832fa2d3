#include "ui/export/framing.hpp"

#include <QRegularExpression>

#include "core/analysis/kernel_filter.hpp"
#include "core/support/error.hpp"

namespace lanescope::ui {
namespace {

constexpr int usual_rows = 40;
constexpr int fewest_sass_rows = 24;
constexpr int max_rows = 500;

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
      const KernelCounts counts(profile.kernels[kernel]);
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

// The kernel's own lines with a little context, if they fit.
RowRange usual_source_rows(const SourceListing& source) {
  const int first = std::max(0, source.row_from(source.lines().front().place->line) - 1);
  const int end = std::min(source.size(), source.row_from(source.lines().back().place->line) + 2);
  return end - first <= usual_rows ? RowRange{first, end - first} : source.rows_around_selection(usual_rows);
}

}  // namespace

FramedScene frame_scene(const std::shared_ptr<const OpenProfile>& opened, const std::string& kernel,
                        const std::string& lines, Inlining inlining) {
  const std::vector<std::size_t> kernels = choose_kernels(opened->profile, kernel);
  FramedScene framed;
  if (lines.empty()) {
    const std::vector<Finding> findings = kernel.empty() ? opened->findings : findings_in(opened->profile, kernels);
    framed.scene = std::make_unique<KernelScene>(opened, findings.empty() ? kernels.front() : findings.front().kernel,
                                                 SceneOptions{.inlining = inlining});
    if (!findings.empty()) framed.scene->select_line_of(findings.front().cause.instruction);
    if (const SourceListing* source = framed.scene->source(); source != nullptr && !source->lines().empty()) {
      framed.frame.source = usual_source_rows(*source);
    }
  } else {
    const LineRange range = parse_line_range(opened->profile, lines);
    framed.scene = scene_with_lines(opened, kernels, range, inlining);
    const int first = framed.scene->source()->row_from(range.from);
    framed.frame.source = {first, framed.scene->source()->row_from(range.to + 1) - first};
    if (framed.frame.source.count > max_rows) throw Error("A picture holds at most {} lines. Choose fewer.", max_rows);
  }
  framed.frame.sass = framed.scene->sass().rows_around_selection(std::max(fewest_sass_rows, framed.frame.source.count));
  return framed;
}

}  // namespace lanescope::ui
