#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/files.hpp"

struct Elf;

namespace lanescope {

// The parts of an ELF file that we need, through libelf. Names and contents point into the file's mapping.
class ElfFile {
 public:
  struct Symbol {
    std::string_view name;
    std::size_t section = 0;
    std::uint64_t value = 0;
    bool is_function = false;
    unsigned char other = 0;
  };

  struct Relocation {
    std::size_t symbol = 0;
    std::int64_t addend = 0;
  };

  explicit ElfFile(const fs::path& path);  // throws if it is none

  [[nodiscard]] bool has_section(std::string_view name) const { return sections_.contains(name); }
  [[nodiscard]] std::string_view section(std::string_view name) const;  // empty if missing
  [[nodiscard]] std::uint64_t section_size(std::size_t index) const;
  [[nodiscard]] std::vector<Symbol> symbols() const;
  // By the offset in that section at which they apply.
  [[nodiscard]] std::map<std::uint64_t, Relocation> relocations_of(const std::string& section_name) const;

 private:
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::map<std::string_view, std::size_t> sections_;
};

}  // namespace lanescope
