#pragma once

#include <elf.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace lanescope::collector {

template <typename Value>
void append_bytes(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Makes a 64-bit ELF file. It is not libelf, as the collector must not bring libraries into the user's process.
class ElfWriter {
 public:
  struct Section {
    Elf64_Shdr header{};  // its size counts only if it takes no room in the file
    std::string bytes;
  };

  static constexpr std::uint32_t symbol_table = 3;

  ElfWriter();

  // Each returns the index. Symbols keep their order, so local ones have to come first.
  std::uint32_t add_section(std::string_view name, const Elf64_Shdr& header, std::string_view bytes);
  std::uint32_t add_symbol(std::string_view name, Elf64_Sym symbol);
  Section& section(std::uint32_t index) { return sections_[index]; }

  // It takes the kind of file from `header`.
  [[nodiscard]] std::string file(Elf64_Ehdr header) const;

 private:
  std::uint32_t add_name(std::uint32_t table, std::string_view name);

  std::deque<Section> sections_;
};

}  // namespace lanescope::collector
