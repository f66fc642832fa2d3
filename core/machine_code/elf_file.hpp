#pragma once

#include <elf.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace lanescope {

// The parts of a 64-bit ELF file that we need. It points into the bytes, and throws if they are damaged. It is not
// libelf, as the collector must not bring libraries into the user's process.
class ElfFile {
 public:
  struct Symbol {
    std::string_view name;
    std::size_t section = 0;
    std::uint64_t value = 0;
    bool is_function = false;
    unsigned char other = 0;
    unsigned char info = 0;
    std::uint64_t size = 0;
  };

  struct Relocation {
    std::size_t symbol = 0;
    std::int64_t addend = 0;
    std::uint32_t type = 0;
  };

  explicit ElfFile(std::string_view bytes);

  [[nodiscard]] const Elf64_Ehdr& header() const { return header_; }
  [[nodiscard]] const std::vector<Elf64_Shdr>& section_headers() const { return sections_; }
  [[nodiscard]] std::string_view name_of_section(std::size_t index) const;
  [[nodiscard]] std::optional<std::size_t> find_section(std::string_view name) const;
  // Empty if there is no such section, or it takes no room in the file.
  [[nodiscard]] std::string_view section(std::size_t index) const;
  [[nodiscard]] std::string_view section(std::string_view name) const {
    return section(find_section(name).value_or(0));
  }
  [[nodiscard]] std::vector<Symbol> symbols() const;
  // By the offset in that section at which they apply.
  [[nodiscard]] std::map<std::uint64_t, Relocation> relocations_of(std::size_t index) const;

 private:
  std::string_view bytes_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Shdr> sections_;
  std::string_view section_names_;
  std::multimap<std::size_t, std::size_t> relocation_sections_;  // by the section that they apply to
};

}  // namespace lanescope
