#include "core/machine_code/cubin.hpp"

#define XXH_INLINE_ALL  // so that the collector needs no library for it
#include <xxhash.h>

namespace lanescope {

CubinId cubin_id(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()) >> 11; }

Cubin::Cubin(std::string_view bytes) : elf_(bytes) {
  constexpr unsigned char kernel_flag = 0x10;  // STO_CUDA_ENTRY
  std::map<std::size_t, Section> by_index;
  for (std::size_t i = 0; i < symbols_.size(); ++i) {
    const ElfFile::Symbol& symbol = symbols_[i];
    if (!symbol.is_function) continue;
    const Section found{symbol.section, i, elf_.section(symbol.section)};
    const std::uint64_t first = symbol.value / instruction_bytes;
    if (first >= found.instructions()) continue;
    Section& section = by_index.try_emplace(symbol.section, found).first->second;
    if (first == 0) section.symbol_index = i;
    section.is_kernel = section.is_kernel || (symbol.other & kernel_flag) != 0;
    section.functions.push_back({std::string(symbol.name), static_cast<std::uint32_t>(first)});
  }
  for (auto& [index, section] : by_index) {
    std::ranges::sort(section.functions, {}, &Function::first_instruction);
    sections_.emplace(symbols_[section.symbol_index].name, std::move(section));
  }
}

const Cubin::Section* Cubin::find(std::string_view symbol) const {
  const auto found = sections_.find(symbol);
  return found == sections_.end() ? nullptr : &found->second;
}

unsigned Cubin::architecture() const {
  const Elf64_Ehdr& header = elf_.header();
  return (header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0)) & 0xff;
}

}  // namespace lanescope
