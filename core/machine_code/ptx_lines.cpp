#include "core/machine_code/ptx_lines.hpp"

#include <map>

namespace lanescope {
namespace {

using PtxPlace = std::pair<std::size_t, std::uint32_t>;  // a text, and a line of it from 0

bool starts_function(std::string_view line) { return line.contains(".entry ") || line.contains(".func "); }

// With the tab after an opcode as a plain space.
std::string plain(std::string_view line) {
  std::string text;
  for (const char letter : line) {
    if (letter != '\t' || !text.ends_with(' ')) text += letter == '\t' ? ' ' : letter;
  }
  return text;
}

class PtxCopier {
 public:
  PtxCopier(const LineTable& table, Ptx& out) : texts_(table.ptx_texts), out_(out) {}

  // Its line in the copy, from 1. It is 0 for a row that leads nowhere.
  std::uint32_t line_of(const LineTable::Row& row) {
    if (row.line == 0 || row.line > texts_[row.file].size()) return 0;
    const PtxPlace place{row.file, row.line - 1};
    if (!copied_.contains(place)) copy_function_around(place);
    return copied_[place];
  }

 private:
  void copy_function_around(PtxPlace place) {
    const std::vector<std::string_view>& text = texts_[place.first];
    std::uint32_t line = place.second;
    while (line > 0 && !starts_function(text[line]) && !copied_.contains({place.first, line - 1})) --line;
    for (std::ptrdiff_t depth = 0; line < text.size(); ++line) {
      if (!text[line].empty()) out_.lines.push_back(plain(text[line]));
      copied_[{place.first, line}] = out_.lines.size();
      depth += std::ranges::count(text[line], '{') - std::ranges::count(text[line], '}');
      if (line >= place.second && depth <= 0 && text[line].contains('}')) break;
    }
  }

  const std::vector<std::vector<std::string_view>>& texts_;
  Ptx& out_;
  std::map<PtxPlace, std::uint32_t> copied_;
};

}  // namespace

Ptx ptx_of(const Cubin::Section& section, const LineTable& lines) {
  const auto rows = lines.ptx_rows_by_section.find(section.index);
  if (rows == lines.ptx_rows_by_section.end()) return {};
  Ptx ptx;
  PtxCopier copier(lines, ptx);
  ptx.line_of = by_instruction(section, rows->second, std::uint32_t{0},
                               [&](std::size_t row) { return copier.line_of(rows->second[row]); });
  return ptx.lines.empty() ? Ptx() : ptx;
}

}  // namespace lanescope
