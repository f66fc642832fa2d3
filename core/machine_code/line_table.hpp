// Reads a cubin's .debug_line. libdw gets cubins wrong (it applies none of their relocations, and misreads the inline
// chains), and nvdisasm leaves out the names of inlined functions and some changes of call site.
#pragma once

#include <optional>

#include "core/machine_code/cubin.hpp"
#include "core/machine_code/line_programs.hpp"

namespace lanescope {

struct LineTable {
  // Holds from its offset until the next row's.
  struct Row {
    std::uint64_t offset = 0;
    std::size_t file = 0;
    std::uint32_t line = 0;                 // 0: none
    std::optional<std::size_t> inlined_at;  // an earlier row
    std::string_view function;              // the one that was inlined there
  };

  std::vector<CompiledFile> files;
  std::map<std::size_t, std::vector<Row>> rows_by_section;
  // The same for the PTX, whose texts are in the cubin.
  std::vector<std::vector<std::string_view>> ptx_texts;
  std::map<std::size_t, std::vector<Row>> ptx_rows_by_section;
};

// For each instruction, `value_of` the number of its row, or else `none`.
template <typename Value>
std::vector<Value> by_instruction(const Cubin::Section& section, const std::vector<LineTable::Row>& rows, Value none,
                                  auto value_of) {
  std::vector<Value> values;
  Value current = none;
  std::size_t next_row = 0;
  auto next_function = section.functions.begin();
  for (std::size_t i = 0; i < section.instructions(); ++i) {
    // The compiler's own routines, such as division, have no rows, and are not a part of the line before them.
    for (; next_function != section.functions.end() && next_function->first_instruction <= i; ++next_function)
      current = none;
    for (; next_row < rows.size() && rows[next_row].offset <= i * instruction_bytes; ++next_row)
      current = value_of(next_row);
    values.push_back(current);
  }
  return values;
}

// Empty for a cubin without line information. Throws if the table is damaged.
LineTable read_line_table(const Cubin& cubin);

}  // namespace lanescope
