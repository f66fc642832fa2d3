#pragma once

#include "core/machine_code/elf_file.hpp"
#include "core/model/profile.hpp"

namespace lanescope {

// The upper 53 bits of XXH3's 64-bit hash of all its bytes. CUPTI's own checksum reads only about 26 of them.
CubinId cubin_id(std::string_view bytes);

// The functions in a cubin. It points into the bytes, and throws if they are damaged.
class Cubin {
 public:
  // A function that has a section to itself: a kernel, or one that was compiled separately.
  struct Section {
    std::size_t index = 0;
    std::size_t symbol_index = 0;
    std::string_view code;
    std::vector<Function> functions;  // itself, then those that the compiler put behind it
    bool is_kernel = false;

    [[nodiscard]] std::size_t instructions() const { return code.size() / instruction_bytes; }
  };

  explicit Cubin(std::string_view bytes);

  [[nodiscard]] const Section* find(std::string_view symbol) const;
  [[nodiscard]] const std::map<std::string_view, Section>& sections() const { return sections_; }
  [[nodiscard]] const std::vector<ElfFile::Symbol>& symbols() const { return symbols_; }
  [[nodiscard]] unsigned architecture() const;  // 90 for sm_90
  [[nodiscard]] bool is_debug_build() const { return is_debug_build_; }
  [[nodiscard]] const ElfFile& elf() const { return elf_; }

 private:
  ElfFile elf_;
  std::vector<ElfFile::Symbol> symbols_ = elf_.symbols();
  bool is_debug_build_ = elf_.find_section(".nv_debug_info_reg_sass").has_value();
  std::map<std::string_view, Section> sections_;
};

}  // namespace lanescope
