// A cubin, for both of its readers.
#include "core/binary/cubin.hpp"
#include "cupti_collector/cubins/cubin_scan.hpp"
#include "tests/fuzz/fuzzing.hpp"

void lanescope::test::fuzz(std::string_view bytes) {
  collector::scan_cubin(bytes);
  const Cubin cubin(as_file(bytes, "cubin"));
  const LineTable table = read_line_table(cubin.elf());
  for (const auto& [name, section] : cubin.sections()) {
    if (table.rows_by_section.contains(section.index))
      row_of_each_instruction(section, table.rows_by_section.at(section.index));
  }
}
