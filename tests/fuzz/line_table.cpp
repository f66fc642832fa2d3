// A cubin, as the collector and `record` read it.
#include "core/machine_code/cubin_scan.hpp"
#include "core/machine_code/section_lines.hpp"
#include "tests/fuzz/fuzzing.hpp"

void lanescope::test::fuzz(std::string_view bytes) {
  scan_cubin(bytes);
  const Cubin cubin(bytes);
  const LineTable table = read_line_table(cubin);
  for (const auto& [name, section] : cubin.sections()) {
    CodeBuilder code;
    describe_section(section, table, [](std::size_t file) { return static_cast<std::uint32_t>(file); }, code);
  }
}
