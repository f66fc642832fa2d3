#include "core/binary/cubin.hpp"

namespace lanescope {

Cubin::Cubin(const fs::path& path) : elf_(path) {
  const std::vector<ElfFile::Symbol> symbols = elf_.symbols();
  std::map<std::size_t, Section> by_index;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const ElfFile::Symbol& symbol = symbols[i];
    const std::size_t instructions = elf_.section_size(symbol.section) / instruction_bytes;
    const auto first = static_cast<std::uint32_t>(symbol.value / instruction_bytes);
    if (!symbol.is_function || symbol.section == 0 || first >= instructions) continue;
    Section& section = by_index.try_emplace(symbol.section, Section{i, instructions, {}, symbol.section}).first->second;
    if (first == 0) section.symbol_index = i;
    section.is_kernel = section.is_kernel || (symbol.other & symbol_is_kernel) != 0;
    section.functions.push_back({std::string(symbol.name), first});
  }
  for (auto& [index, section] : by_index) {
    std::ranges::sort(section.functions, {}, &Function::first_instruction);
    sections_.emplace(symbols[section.symbol_index].name, std::move(section));
  }
}

const Cubin::Section* Cubin::find(std::string_view symbol) const {
  const auto found = sections_.find(symbol);
  return found == sections_.end() ? nullptr : &found->second;
}

std::vector<std::optional<std::size_t>> row_of_each_instruction(const Cubin::Section& section,
                                                                const std::vector<LineTable::Row>& rows) {
  std::vector<std::optional<std::size_t>> found(section.instructions);
  std::optional<std::size_t> current;
  std::size_t next_row = 0;
  auto next_function = section.functions.begin();
  for (std::size_t i = 0; i < found.size(); ++i) {
    // The compiler's own routines, such as division, have no rows, and are not a part of the line before them.
    for (; next_function != section.functions.end() && next_function->first_instruction <= i; ++next_function) {
      current.reset();
    }
    for (; next_row < rows.size() && rows[next_row].offset <= i * instruction_bytes; ++next_row) current = next_row;
    found[i] = current;
  }
  return found;
}

}  // namespace lanescope
