#pragma once

#include "core/binary/line_table.hpp"
#include "core/profile/profile.hpp"

namespace lanescope {

class Cubin {
 public:
  // A function that has a section to itself: a kernel, or one that was compiled separately.
  struct Section {
    std::size_t symbol_index = 0;
    std::size_t instructions = 0;
    std::vector<Function> functions;  // itself, then those that the compiler put behind it
    std::size_t index = 0;
    bool is_kernel = false;
  };

  explicit Cubin(const fs::path& path);

  [[nodiscard]] const Section* find(std::string_view symbol) const;
  [[nodiscard]] const std::map<std::string_view, Section>& sections() const { return sections_; }
  [[nodiscard]] bool is_debug_build() const { return elf_.has_section(".nv_debug_info_reg_sass"); }
  [[nodiscard]] const ElfFile& elf() const { return elf_; }

 private:
  ElfFile elf_;
  std::map<std::string_view, Section> sections_;
};

// For each instruction, the row that holds for it.
std::vector<std::optional<std::size_t>> row_of_each_instruction(const Cubin::Section& section,
                                                                const std::vector<LineTable::Row>& rows);

}  // namespace lanescope
