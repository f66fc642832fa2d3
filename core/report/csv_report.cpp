#include <fmt/format.h>

#include "core/analysis/lines.hpp"
#include "core/binary/symbol_names.hpp"
#include "core/profile/source_text.hpp"
#include "core/report/report.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// A spreadsheet would run "++k;" or "@P0 EXIT" as a formula, unless an apostrophe stands before it.
std::string text_cell(std::string_view bytes) {
  const std::string line = printable(bytes);
  const std::string_view text = trimmed(line);
  const bool is_formula = !text.empty() && std::string_view("=+-@").find(text.front()) != std::string_view::npos;
  return fmt::format("\"{}{}\"", is_formula ? "'" : "", fmt::join(split(text, '"'), "\"\""));
}

std::string place_cells(const std::optional<Place>& place, const Profile& profile) {
  return place ? fmt::format("{},{}", text_cell(profile.sources[place->file].path), place->line) : ",";
}

std::string count_cells(const Counts& counts) {
  std::string cells;
  for (const MetricName& name : metrics) {
    cells += ',';
    if (const std::optional<std::uint64_t> count = counts[name.metric]) cells += std::to_string(*count);
  }
  return cells + '\n';
}

}  // namespace

std::string csv_report(const ReportRequest& request) {
  const Profile& profile = request.profile;
  const std::vector<SourceText> texts = texts_of(profile);
  std::string csv = "kernel,symbol,launches,measured_launches,file,line,";
  csv += request.with_sass ? "offset,sass" : "text";
  for (const MetricName& name : metrics) csv += fmt::format(",{}", name.stored);
  csv += '\n';

  for (const std::size_t index : request.kernels) {
    const Kernel& kernel = profile.kernels[index];
    const KernelCounts counts(kernel);
    const std::string head = fmt::format("{},{},{},{}", text_cell(demangled(kernel.symbol)), text_cell(kernel.symbol),
                                         kernel.launches(), kernel.measured_launches());
    const auto add_row = [&](const std::optional<Place>& place, std::string_view code, const Counts& own) {
      csv += fmt::format("{},{},{}{}", head, place_cells(place, profile), code, count_cells(own));
    };

    if (!counts.total().ran()) {
      add_row(std::nullopt, request.with_sass ? "," : "", counts.total());
    } else if (request.with_sass) {
      for (std::uint32_t i = 0; i < kernel.code.size(); ++i) {
        const std::vector<Place> chain = chain_of(kernel.code, i);
        add_row(chain.empty() ? std::nullopt : std::optional(chain[0]),
                fmt::format("{},{}", kernel.code.offsets[i], text_cell(kernel.code.sass[i])), counts.of(i));
      }
    } else {
      for (const Line& line : innermost_lines(counts)) {
        const auto text = line.place ? texts[line.place->file].line(line.place->line) : std::nullopt;
        if (line.counts.ran()) add_row(line.place, text ? text_cell(*text) : "", line.counts);
      }
    }
  }
  return csv;
}

}  // namespace lanescope
