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
};

// Empty for a cubin without line information. Throws if the table is damaged.
LineTable read_line_table(const Cubin& cubin);

}  // namespace lanescope
