#include "cupti_collector/rewriting/elf_writer.hpp"

#include <algorithm>
#include <cstring>

namespace lanescope::collector {
namespace {

constexpr std::uint32_t section_names = 1;
constexpr std::uint32_t symbol_names = 2;

void pad(std::string& bytes, std::size_t alignment) {
  alignment = std::max<std::size_t>(alignment, 1);
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

}  // namespace

ElfWriter::ElfWriter() : sections_(2) {
  sections_[section_names] = {{.sh_type = SHT_STRTAB, .sh_addralign = 1}, std::string(1, '\0')};
  sections_[section_names].header.sh_name = add_name(section_names, ".shstrtab");
  add_section(".strtab", {.sh_type = SHT_STRTAB, .sh_addralign = 1}, {});
  add_section(".symtab",
              {.sh_type = SHT_SYMTAB, .sh_link = symbol_names, .sh_addralign = 8, .sh_entsize = sizeof(Elf64_Sym)}, {});
  add_symbol("", {});
}

std::uint32_t ElfWriter::add_section(std::string_view name, const Elf64_Shdr& header, std::string_view bytes) {
  sections_.emplace_back(header, std::string(bytes)).header.sh_name = add_name(section_names, name);
  return sections_.size() - 1;
}

std::uint32_t ElfWriter::add_symbol(std::string_view name, Elf64_Sym symbol) {
  Section& table = sections_[symbol_table];
  const std::uint32_t index = table.bytes.size() / sizeof symbol;
  symbol.st_name = add_name(symbol_names, name);
  append_bytes(table.bytes, symbol);
  if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) table.header.sh_info = index + 1;
  return index;
}

std::string ElfWriter::file(Elf64_Ehdr header) const {
  std::string bytes(sizeof header, '\0');
  std::string headers;
  for (const Section& section : sections_) {
    Elf64_Shdr placed = section.header;
    pad(bytes, placed.sh_addralign);
    if (placed.sh_type != SHT_NULL) placed.sh_offset = bytes.size();
    if (placed.sh_type != SHT_NOBITS) placed.sh_size = section.bytes.size();
    bytes += section.bytes;
    append_bytes(headers, placed);
  }
  pad(bytes, alignof(Elf64_Shdr));
  header.e_shoff = bytes.size();
  header.e_shnum = sections_.size();
  header.e_shstrndx = section_names;
  header.e_phoff = header.e_phnum = 0;  // the driver goes by the sections
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes + headers;
}

std::uint32_t ElfWriter::add_name(std::uint32_t table, std::string_view name) {
  std::string& names = sections_[table].bytes;
  const std::uint32_t offset = names.size();
  names.append(name).push_back('\0');
  return offset;
}

}  // namespace lanescope::collector
