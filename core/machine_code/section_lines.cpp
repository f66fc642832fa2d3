#include "core/machine_code/section_lines.hpp"

#include "core/machine_code/ptx_lines.hpp"

namespace lanescope {

CodeBuilder::Section describe_section(const Cubin::Section& section, const LineTable& lines, const SourceOf& source_of,
                                      CodeBuilder& code) {
  CodeBuilder::Section described{section.functions, section.instructions()};
  described.ptx = ptx_of(section, lines);
  const auto found = lines.rows_by_section.find(section.index);
  if (found == lines.rows_by_section.end()) return described;
  const std::vector<LineTable::Row>& rows = found->second;

  std::vector<std::int32_t> of_row;
  of_row.reserve(rows.size());
  for (const LineTable::Row& row : rows) {
    const std::int32_t call_site = row.inlined_at ? of_row[*row.inlined_at] : no_location;
    of_row.push_back(row.line == 0
                         ? call_site
                         : code.add_location({source_of(row.file), row.line, call_site, std::string(row.function)}));
  }

  described.location = by_instruction(section, rows, no_location, [&](std::size_t row) { return of_row[row]; });
  return described;
}

}  // namespace lanescope
