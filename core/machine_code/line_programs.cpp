#include "core/machine_code/line_programs.hpp"

#include <bit>
#include <charconv>
#include <filesystem>

#include "core/machine_code/cursor.hpp"

namespace lanescope {
namespace {

// The compiler writes each byte of a path that is not ASCII as a backslash and three octal digits.
std::string unescaped(std::string_view path) {
  std::string bytes;
  while (!path.empty()) {
    unsigned char byte = 0;
    const bool escaped =
        path.size() >= 4 && path[0] == '\\' && std::from_chars(&path[1], &path[3] + 1, byte, 8).ptr == &path[3] + 1;
    bytes += escaped ? static_cast<char>(byte) : path[0];
    path.remove_prefix(escaped ? 4 : 1);
  }
  return bytes;
}

// It also takes the last such backslash in a file's name for the end of the folder, in the middle of a UTF-8 letter.
std::string path_of(const std::filesystem::path& folder, std::string_view name) {
  const std::string start = unescaped(folder.string());
  std::size_t missing_bytes = 0;
  for (const unsigned char byte : start) {
    const int leading_ones = std::countl_one(byte);
    missing_bytes = leading_ones == 1 && missing_bytes > 0 ? missing_bytes - 1 : std::max(leading_ones - 1, 0);
  }
  return missing_bytes > 0 ? start + unescaped('\\' + std::string(name)) : unescaped((folder / name).string());
}

LineProgram read_header(Cursor& in, std::size_t end) {
  const auto version = in.fixed<std::uint16_t>();
  if (version < 2 || version > 4) throw std::runtime_error("its line table is not in DWARF 2 to 4");
  const std::size_t header_length = in.fixed<std::uint32_t>();
  LineProgram program{.start = in.position() + header_length, .end = end};
  program.instruction_length = in.fixed<std::uint8_t>();
  in.take(version == 4 ? 2 : 1);
  program.line_base = in.fixed<std::int8_t>();
  program.line_range = in.fixed<std::uint8_t>();
  program.opcode_base = in.fixed<std::uint8_t>();
  if (program.line_range == 0 || program.opcode_base == 0) throw std::runtime_error("its line table has a bad header");
  program.operand_counts = in.take(program.opcode_base - 1);

  std::vector<std::filesystem::path> folders{""};
  for (std::string_view folder = in.text(); !folder.empty(); folder = in.text()) folders.emplace_back(folder);
  for (std::string_view name = in.text(); !name.empty(); name = in.text()) {
    const std::size_t folder = in.unsigned_leb();
    if (folder >= folders.size()) throw std::runtime_error("its line table lacks a folder");
    program.files.push_back({path_of(folders[folder], name), in.unsigned_leb(), in.unsigned_leb()});
  }
  if (in.position() + sizeof(std::uint32_t) <= program.start) program.first_name = in.fixed<std::uint32_t>();
  return program;
}

}  // namespace

std::vector<LineProgram> line_programs_in(std::string_view debug_line) {
  std::vector<LineProgram> programs;
  for (Cursor in(debug_line); !in.is_at_end();) {
    const std::size_t length = in.fixed<std::uint32_t>();
    const std::size_t end = in.position() + length;
    if (length > 0) programs.push_back(read_header(in, end));  // else it is padding
    in.seek(end);
  }
  return programs;
}

}  // namespace lanescope
