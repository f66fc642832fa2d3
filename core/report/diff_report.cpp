#include "core/report/diff_report.hpp"

#include <cmath>
#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/compare/comparison_words.hpp"
#include "core/report/json_findings.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t max_lines_told = 10;

// Those whose counts differ.
std::vector<const ComparedLine*> changed_lines(const ComparedKernel& kernel) {
  std::vector<const ComparedLine*> lines;
  for (const std::vector<ComparedLine>& file : kernel.files) {
    for (const ComparedLine& line : file) {
      const auto differs = [&](const Measure* measure) {
        return measure != &measures::time && !kernel.change(*measure, line).describe().empty();
      };
      if ((line.counts[before] || line.counts[after]) && std::ranges::any_of(measures::all(), differs))
        lines.push_back(&line);
    }
  }
  std::ranges::stable_sort(lines, std::greater(), [&](const ComparedLine* line) {
    return std::abs(kernel.change(measures::warp_instructions, *line).growth());
  });
  return lines;
}

std::string line_rows(const Comparison& comparison, const ComparedKernel& kernel) {
  const std::vector<const ComparedLine*> lines = changed_lines(kernel);
  if (lines.empty()) return {};
  std::string text = "  Lines, by the change in their warp instructions, with their efficiency:\n";
  for (const ComparedLine* line : std::span(lines).first(std::min(lines.size(), max_lines_told))) {
    const Side side = line->counts[after] ? after : before;
    const auto cells = [&](const Measure& measure, int width) {
      const Both<std::optional<double>> values = kernel.change(measure, *line).values;
      const auto cell = [&](Side own) {
        return line->counts[own] && values[own] ? describe_value(measure, values[own]) : "–";
      };
      return std::format("{:>{}} → {:<{}}", cell(before), width, cell(after), width);
    };
    text += printable(std::format("  {}  {}  {}  {}", cells(measures::warp_instructions, 13),
                                  cells(measures::efficiency, 6),
                                  describe(line->pair.places[side], comparison.surveys[side]->profile()),
                                  code_on(line->pair.places[side], comparison.texts[side]))) +
            '\n';
  }
  return lines.size() > max_lines_told
             ? text + std::format("  And {}.\n", counted(lines.size() - max_lines_told, "more line"))
             : text;
}

std::string kernel_text(const Comparison& comparison, const ComparedKernel& kernel) {
  std::string text = std::format("\n{}\n", headline_of(kernel));
  for (const std::string& caveat : caveats_on(comparison, kernel)) text += std::format("  {}\n", caveat);
  if (kernel.is_unchanged()) return text;
  text += std::format("  {:<26} {:>15} {:>15}\n", "In an average launch", "before", "after");
  for (const Change& change : kernel.changes()) {
    const std::string how = change.describe_with_verdict();
    text += std::format("  {:<26} {:>15} {:>15}{}\n", change.measure->title, describe_side(kernel, change, before),
                        describe_side(kernel, change, after), how.empty() ? "" : "  " + how);
  }
  for (const std::string& line : finding_changes(comparison, kernel)) text += std::format("  {}\n", line);
  return text + line_rows(comparison, kernel);
}

Json line_json(const Comparison& comparison, const ComparedKernel& kernel, const ComparedLine& line) {
  Json out{{"edited", line.pair.is_edited}};
  for (const Side side : {before, after}) {
    Json& own = out[side == before ? "old" : "new"];
    const std::optional<Place>& place = line.pair.places[side];
    if (!place) continue;
    own = place_json(place, comparison.surveys[side]->profile());
    own["text"] = Json(comparison.texts[side][place->file].line(place->line));
    for (const Measure* measure : measures::all()) {
      if (measure != &measures::time)
        own[std::string(measure->name)] = Json(kernel.change(*measure, line).values[side]);
    }
  }
  return out;
}

Json compared_json(const Comparison& comparison, const ComparedKernel& kernel) {
  Json out{{"name", kernel.name}, {"verdict", kernel.verdict()}, {"notices", caveats_on(comparison, kernel)}};
  out["speed_up"] = Json(kernel.speed_up());
  out["noise"] = Json(kernel.noise());
  out["forecast"] = kernel.forecast() != nullptr ? gain_json(*kernel.forecast()->gain) : Json();
  for (const Side side : {before, after}) {
    Json& own = out[side == before ? "old" : "new"];
    if (kernel.counts[side] == nullptr) continue;
    own = {{"symbol", kernel.counts[side]->kernel().symbol},
           {"launches", kernel.counts[side]->kernel().launches()},
           {"measured_launches", kernel.counts[side]->kernel().measured_launches()}};
    for (const Measure* measure : measures::all())
      own[std::string(measure->name)] = Json(kernel.change(*measure).values[side]);
  }
  for (const Measure* measure : measures::all())
    out["verdicts"][std::string(measure->name)] = kernel.change(*measure).verdict_name();
  for (const char* list : {"findings_gone", "findings_new", "findings_kept", "lines"}) out[list] = Json::array();
  for (const Finding* finding : kernel.gone)
    out["findings_gone"].push_back(finding_json(*finding, *comparison.surveys[before]));
  for (const Finding* finding : kernel.come)
    out["findings_new"].push_back(finding_json(*finding, *comparison.surveys[after]));
  for (const Both<const Finding*>& both : kernel.stayed)
    out["findings_kept"].push_back(finding_json(*both[after], *comparison.surveys[after]));
  for (const ComparedLine* line : changed_lines(kernel)) out["lines"].push_back(line_json(comparison, kernel, *line));
  return out;
}

template <typename Write>
std::vector<std::string> for_each_kernel(const Comparison& comparison, Write write) {
  std::vector<std::string> parts(comparison.kernels.size());
  for_each_index(parts.size(), [&](std::size_t i) { parts[i] = write(comparison, comparison.kernels[i]); });
  return parts;
}

}  // namespace

std::string text_diff(const Comparison& comparison) {
  const auto run = [&](Side side) { return printable(describe_run(comparison.surveys[side]->profile().run)); };
  return std::format("Before: {}\nAfter:  {}\n{}", run(before), run(after),
                     join(for_each_kernel(comparison, kernel_text), ""));
}

std::string json_diff(const Comparison& comparison) {
  const auto write = [](const auto&... arguments) { return json_text(compared_json(arguments...), Letters::ascii); };
  return json_text({{"schema", 1}}, "kernels", for_each_kernel(comparison, write), Letters::ascii);
}

}  // namespace lanescope
