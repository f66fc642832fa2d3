// The headers in a cubin's .debug_line, in DWARF 2 to 4.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/profile.hpp"

namespace lanescope {

// A linked cubin has one for each object file.
struct LineProgram {
  std::vector<CompiledFile> files;
  std::size_t first_file_number = 1;
  std::size_t start = 0;  // of its opcodes, in the section
  std::size_t end = 0;

  std::uint8_t instruction_length = 0;
  std::int8_t line_base = 0;
  std::uint8_t line_range = 0;
  std::uint8_t opcode_base = 0;
  std::string_view operand_counts;
  std::size_t first_name = 0;  // NVIDIA's addition: where its function names start in .debug_str
};

// Throws if the section is damaged.
std::vector<LineProgram> line_programs_in(std::string_view debug_line);

}  // namespace lanescope
