#include "core/machine_code/elf_file.hpp"

#include "core/machine_code/cursor.hpp"

namespace lanescope {
namespace {

Elf64_Ehdr header_in(std::string_view bytes) {
  if (!bytes.starts_with(ELFMAG "\2")) throw std::runtime_error("it is not a 64-bit ELF file");
  return Cursor(bytes).fixed<Elf64_Ehdr>();
}

}  // namespace

ElfFile::ElfFile(std::string_view bytes) : bytes_(bytes), header_(header_in(bytes)) {
  if (header_.e_shoff == 0) return;
  // Past 65,279 sections, the first one's header holds what no longer fits in the file's.
  const auto first = Cursor(bytes, header_.e_shoff).fixed<Elf64_Shdr>();
  const std::size_t count = header_.e_shnum != 0 ? header_.e_shnum : first.sh_size;
  for (Cursor in(bytes, header_.e_shoff); sections_.size() < count;) {
    const Elf64_Shdr& added = sections_.emplace_back(in.fixed<Elf64_Shdr>());
    if (added.sh_type == SHT_REL || added.sh_type == SHT_RELA)
      relocation_sections_.emplace(added.sh_info, sections_.size() - 1);
  }
  section_names_ = section(header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : first.sh_link);
}

std::string_view ElfFile::name_of_section(std::size_t index) const {
  return Cursor(section_names_, sections_.at(index).sh_name).text();
}

std::optional<std::size_t> ElfFile::find_section(std::string_view name) const {
  for (std::size_t index = 1; index < sections_.size(); ++index) {
    if (name_of_section(index) == name) return index;
  }
  return std::nullopt;
}

std::string_view ElfFile::section(std::size_t index) const {
  if (index == 0 || index >= sections_.size() || sections_[index].sh_type == SHT_NOBITS) return {};
  return Cursor(bytes_, sections_[index].sh_offset).take(sections_[index].sh_size);
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  const std::optional<std::size_t> table = find_section(".symtab");
  if (!table) return {};
  const std::string_view names = section(sections_[*table].sh_link);
  const std::string_view large_indices = section(".symtab_shndx");

  std::vector<Symbol> symbols;
  for (Cursor in(section(*table)); !in.is_at_end();) {
    const auto symbol = in.fixed<Elf64_Sym>();
    const std::size_t index = symbol.st_shndx == SHN_XINDEX
                                  ? Cursor(large_indices, symbols.size() * sizeof(Elf64_Word)).fixed<Elf64_Word>()
                                  : symbol.st_shndx;
    symbols.push_back({Cursor(names, symbol.st_name).text(), index, symbol.st_value,
                       ELF64_ST_TYPE(symbol.st_info) == STT_FUNC, symbol.st_other, symbol.st_info, symbol.st_size});
  }
  return symbols;
}

std::map<std::uint64_t, ElfFile::Relocation> ElfFile::relocations_of(std::size_t index) const {
  std::map<std::uint64_t, Relocation> relocations;
  for (auto [table, end] = relocation_sections_.equal_range(index); table != end; ++table) {
    const bool has_addends = sections_[table->second].sh_type == SHT_RELA;
    for (Cursor in(section(table->second)); !in.is_at_end();) {
      const auto relocation = in.fixed<Elf64_Rel>();
      relocations[relocation.r_offset] = {ELF64_R_SYM(relocation.r_info), has_addends ? in.fixed<Elf64_Sxword>() : 0,
                                          static_cast<std::uint32_t>(ELF64_R_TYPE(relocation.r_info))};
    }
  }
  return relocations;
}

}  // namespace lanescope
