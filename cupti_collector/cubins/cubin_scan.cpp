#include "cupti_collector/cubins/cubin_scan.hpp"

#include <elf.h>

#include <algorithm>
#include <array>

#include "common/cursor.hpp"
#include "common/line_programs.hpp"
#include "cupti_collector/spool/records.hpp"

namespace lanescope::collector {
namespace {

// These libraries' kernels poll to pass partial results between their own blocks.
bool is_from_math_library(std::string_view symbol) {
  constexpr std::array marks{
      "cutlass", "xmma", "nvjet", "cublas", "cudnn", "_ZN3cub", "_ZN6thrust", "at_cuda_detail3cub", "_ZN2at6native"};
  return std::ranges::any_of(marks, [&](const char* mark) { return symbol.find(mark) != std::string_view::npos; });
}

Waiting waiting_of_kernel(std::string_view symbol, const Polling& polling) {
  if (!polling.in_loop) return {};
  if (is_from_math_library(symbol)) return {.polls = polling.system_wide, .on_host = polling.system_wide};
  return {true, polling.spins, polling.system_wide};
}

class Scanner {
 public:
  explicit Scanner(std::string_view cubin) : cubin_(cubin), header_(Cursor(cubin).fixed<Elf64_Ehdr>()) {}

  void scan(CubinScan& found) const {
    const std::size_t sections = header_.e_shnum != 0 ? header_.e_shnum : section(0).sh_size;
    const std::size_t names = header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : section(0).sh_link;
    std::string_view debug_line;
    for (std::size_t index = 0; index < sections; ++index) {
      if (section(index).sh_type == SHT_SYMTAB) scan_functions(index, found);
      if (Cursor(content(names), section(index).sh_name).text() == ".debug_line") debug_line = content(index);
    }
    for (const LineProgram& program : line_programs_in(debug_line)) {
      for (const CompiledFile& file : program.files) found.sources.push_back(file.path);
    }
  }

 private:
  void scan_functions(std::size_t table, CubinScan& found) const {
    const unsigned architecture = (header_.e_flags >> (header_.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0)) & 0xff;
    Waiting in_shared_functions;
    std::vector<std::size_t> callers;
    for (Cursor symbols(content(table)); symbols.position() < section(table).sh_size;) {
      const auto symbol = symbols.fixed<Elf64_Sym>();
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
      const std::string_view name = Cursor(content(section(table).sh_link), symbol.st_name).text();
      if (name.starts_with('$')) continue;  // it is a part of a kernel's section
      const Polling polling = symbol.st_shndx == SHN_XINDEX ? Polling{.anywhere = true, .in_loop = true, .calls = true}
                                                            : find_polling(content(symbol.st_shndx), architecture);
      if ((symbol.st_other & symbol_is_kernel) != 0) {
        if (polling.calls) callers.push_back(found.kernels.size());
        found.kernels.push_back({name, waiting_of_kernel(name, polling)});
      } else {
        found.has_shared_functions = true;
        in_shared_functions.add({polling.anywhere, polling.spins, polling.system_wide});
      }
    }
    for (const std::size_t caller : callers) found.kernels[caller].waiting.add(in_shared_functions);
  }

  [[nodiscard]] Elf64_Shdr section(std::size_t index) const {
    return Cursor(cubin_, header_.e_shoff + index * sizeof(Elf64_Shdr)).fixed<Elf64_Shdr>();
  }
  [[nodiscard]] std::string_view content(std::size_t index) const {
    const Elf64_Shdr header = section(index);
    return Cursor(cubin_, header.sh_offset).take(header.sh_size);
  }

  std::string_view cubin_;
  Elf64_Ehdr header_;
};

}  // namespace

CubinScan scan_cubin(std::string_view cubin) {
  CubinScan found;
  try {
    Scanner(cubin).scan(found);
  } catch (const std::exception&) {
    found.sources.clear();  // `record` reads the cubin again, and says what is wrong with it
  }
  return found;
}

}  // namespace lanescope::collector
