#include "core/binary/elf_file.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "core/support/error.hpp"

namespace lanescope {
namespace {

Elf* open_elf(const fs::path& path) {
  [[maybe_unused]] static const unsigned initialized = elf_version(EV_CURRENT);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
  elf_cntl(elf, ELF_C_FDREAD);  // after this it needs the descriptor no more
  close(file);
  return elf;
}

GElf_Shdr header_of(Elf* elf, std::size_t section) {
  GElf_Shdr header{};
  gelf_getshdr(elf_getscn(elf, section), &header);
  return header;
}

std::string_view string_at(Elf* elf, std::size_t section, std::size_t offset) {
  const char* text = elf_strptr(elf, section, offset);
  return text == nullptr ? "" : text;
}

Elf_Data* data_of(Elf* elf, const std::map<std::string_view, std::size_t>& sections, std::string_view name) {
  const auto found = sections.find(name);
  return found == sections.end() ? nullptr : elf_getdata(elf_getscn(elf, found->second), nullptr);
}

}  // namespace

ElfFile::ElfFile(const fs::path& path) : elf_(open_elf(path), elf_end) {
  std::size_t count = 0;
  std::size_t names = 0;
  if (elf_kind(elf_.get()) != ELF_K_ELF || elf_getshdrnum(elf_.get(), &count) != 0 ||
      elf_getshdrstrndx(elf_.get(), &names) != 0) {
    throw Error("it is missing, or not an ELF file");
  }
  for (std::size_t i = 1; i < count; ++i) {
    sections_.emplace(string_at(elf_.get(), names, header_of(elf_.get(), i).sh_name), i);
  }
}

std::string_view ElfFile::section(std::string_view name) const {
  const Elf_Data* data = data_of(elf_.get(), sections_, name);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

std::uint64_t ElfFile::section_size(std::size_t index) const {
  // Not the header's own figure, which a damaged file makes as large as it likes.
  const Elf_Data* data = elf_rawdata(elf_getscn(elf_.get(), index), nullptr);
  return data == nullptr || data->d_buf == nullptr ? 0 : data->d_size;
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  Elf_Data* table = data_of(elf_.get(), sections_, ".symtab");
  if (table == nullptr) return {};
  Elf_Data* large_indices = data_of(elf_.get(), sections_, ".symtab_shndx");
  const std::size_t names = header_of(elf_.get(), sections_.at(".symtab")).sh_link;

  std::vector<Symbol> symbols;
  GElf_Sym symbol{};
  Elf32_Word large_index = 0;
  for (int i = 0; gelf_getsymshndx(table, large_indices, i, &symbol, &large_index) != nullptr; ++i) {
    symbols.push_back({string_at(elf_.get(), names, symbol.st_name),
                       symbol.st_shndx == SHN_XINDEX ? large_index : symbol.st_shndx, symbol.st_value,
                       GELF_ST_TYPE(symbol.st_info) == STT_FUNC, symbol.st_other});
  }
  return symbols;
}

std::map<std::uint64_t, ElfFile::Relocation> ElfFile::relocations_of(const std::string& section_name) const {
  std::map<std::uint64_t, Relocation> relocations;
  Elf_Data* with_addends = data_of(elf_.get(), sections_, ".rela" + section_name);
  GElf_Rela full{};
  for (int i = 0; gelf_getrela(with_addends, i, &full) != nullptr; ++i) {
    relocations[full.r_offset] = {GELF_R_SYM(full.r_info), full.r_addend};
  }
  Elf_Data* without_addends = data_of(elf_.get(), sections_, ".rel" + section_name);
  GElf_Rel plain{};
  for (int i = 0; gelf_getrel(without_addends, i, &plain) != nullptr; ++i) {
    relocations[plain.r_offset] = {GELF_R_SYM(plain.r_info), 0};
  }
  return relocations;
}

}  // namespace lanescope
