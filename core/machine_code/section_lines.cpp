#include "core/machine_code/section_lines.hpp"

namespace lanescope {

CodeBuilder::Section describe_section(const Cubin::Section& section, const LineTable& lines, const SourceOf& source_of,
                                      CodeBuilder& code) {
  CodeBuilder::Section described{section.functions, section.instructions()};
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

  std::int32_t current = no_location;
  std::size_t next_row = 0;
  auto next_function = section.functions.begin();
  for (std::size_t i = 0; i < section.instructions(); ++i) {
    // The compiler's own routines, such as division, have no rows, and are not a part of the line before them.
    for (; next_function != section.functions.end() && next_function->first_instruction <= i; ++next_function)
      current = no_location;
    for (; next_row < rows.size() && rows[next_row].offset <= i * instruction_bytes; ++next_row)
      current = of_row[next_row];
    described.location.push_back(current);
  }
  return described;
}

}  // namespace lanescope
