
#include <format>

#include "core/analysis/lines.hpp"
#include "core/model/symbol_names.hpp"
#include "core/report/report.hpp"
#include "core/sources/source_text.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// A spreadsheet would run "++k;" or "@P0 EXIT" as a formula, unless an apostrophe stands before it.
std::string text_cell(std::string_view bytes) {
  const std::string line = printable(bytes);
  const std::string_view text = trimmed(line);
  const bool is_formula = !text.empty() && std::string_view("=+-@").find(text.front()) != std::string_view::npos;
  return std::format("\"{}{}\"", is_formula ? "'" : "", join(split(text, '"'), "\"\""));
}

std::string place_cells(const std::optional<Place>& place, const Profile& profile) {
  return place ? std::format("{},{}", text_cell(profile.sources[place->file].path), place->line) : ",";
}

std::string count_cells(const Counts& counts) {
  std::string cells;
  for (const MetricName& name : metrics) {
    cells += ',';
    if (const std::optional<std::uint64_t> count = counts[name.metric]) cells += std::to_string(*count);
  }
  const bool has_samples = counts.samples_of_kernel() > 0;
  cells += ',' + (has_samples ? std::to_string(counts.samples()) : "");
  for (const std::uint64_t samples : counts.samples_by_wait())
    cells += ',' + (has_samples ? std::to_string(samples) : "");
  return cells;
}

// A kernel that was not measured gets one row, with empty counts.
std::string kernel_rows(const ReportRequest& request, const KernelCounts& counts,
                        const std::vector<SourceText>& texts) {
  const Kernel& kernel = counts.kernel();
  const std::string head = std::format("{},{},{},{}", text_cell(demangled(kernel.symbol)), text_cell(kernel.symbol),
                                       kernel.launches(), kernel.measured_launches());
  const std::optional<double> seconds = seconds_in(kernel);
  const std::string tail = seconds ? std::format("{:.6g}", *seconds) : "";
  const auto row = [&](const std::optional<Place>& place, std::string_view code, const Counts& own) {
    return std::format("{},{},{}{},{}\n", head, place_cells(place, request.profile()), code, count_cells(own), tail);
  };
  if (!counts.total().ran()) return row(std::nullopt, request.with_sass ? "," : "", counts.total());

  std::string rows;
  if (request.with_sass) {
    const Code& code = kernel.code;
    for (std::uint32_t i = 0; i < code.size(); ++i) {
      rows += row(place_of(code, i), std::format("{},{}", code.offsets[i], text_cell(code.sass[i])), counts.of(i));
    }
    return rows;
  }
  for (const Line& line : lines_of(counts, request.profile(), request.inlining.value_or(Inlining::written))) {
    const auto text = line.place ? texts[line.place->file].line(line.place->line) : std::nullopt;
    if (line.counts.ran()) rows += row(line.place, text ? text_cell(*text) : "", line.counts);
  }
  return rows;
}

}  // namespace

std::string csv_report(const ReportRequest& request) {
  std::string csv = "kernel,symbol,launches,measured_launches,file,line,";
  csv += request.with_sass ? "offset,sass" : "text";
  for (const MetricName& name : metrics) csv += std::format(",{}", name.stored);
  csv += ",samples";
  for (const std::string_view wait : wait_names) csv += std::format(",stalls_{}", wait);
  csv += ",kernel_seconds\n";
  const std::vector<SourceText> texts = texts_of(request.profile());
  for (const std::size_t kernel : request.survey.kernels())
    csv += kernel_rows(request, request.survey.of(kernel).counts, texts);
  return csv;
}

}  // namespace lanescope
