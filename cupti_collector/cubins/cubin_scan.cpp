#include "cupti_collector/cubins/cubin_scan.hpp"

#include <elf.h>

#include <algorithm>
#include <array>

#include "common/cursor.hpp"
#include "common/line_programs.hpp"
#include "cupti_collector/cubins/call_graph.hpp"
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
  if (polling.in_loop == Poll::none) return {};
  if (is_from_math_library(symbol)) return {.polls = polling.system_wide, .on_host = polling.system_wide};
  return {true, polling.in_loop == Poll::spin, polling.system_wide};
}

class Scanner {
 public:
  explicit Scanner(std::string_view cubin) : cubin_(cubin), header_(Cursor(cubin).fixed<Elf64_Ehdr>()) {}

  void scan(CubinScan& found) const {
    const std::size_t names = header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : section(0).sh_link;
    std::string_view debug_line;
    for (std::size_t index = 0; index < sections(); ++index) {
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
    // Past 65,279 sections, a symbol does not say where its code is.
    const ScannedFunction unread{.polling = {Poll::weak, Poll::weak}, .calls = {{.in_loop = true}}};
    CallGraph functions;
    std::vector<std::pair<std::string_view, std::size_t>> kernels;
    for (Cursor symbols(content(table)); symbols.position() < section(table).sh_size;) {
      const auto symbol = symbols.fixed<Elf64_Sym>();
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
      const std::string_view name = Cursor(content(section(table).sh_link), symbol.st_name).text();
      if (name.starts_with('$')) continue;  // it is a part of a kernel's section
      const bool is_kernel = (symbol.st_other & symbol_is_kernel) != 0;
      functions[symbol.st_shndx] =
          symbol.st_shndx == SHN_XINDEX ? unread : scan_function(content(symbol.st_shndx), is_kernel, architecture);
      if (is_kernel) kernels.emplace_back(name, symbol.st_shndx);
      found.has_shared_functions = found.has_shared_functions || !is_kernel;
    }
    if (found.has_shared_functions) name_callees(table, functions);
    inherit_polling(functions);
    for (const auto& [name, code] : kernels) {
      found.kernels.push_back({name, waiting_of_kernel(name, functions[code].polling)});
    }
  }

  void name_callees(std::size_t table, CallGraph& functions) const {
    for (std::size_t index = 0; index < sections(); ++index) {
      const Elf64_Shdr header = section(index);
      const auto caller = functions.find(header.sh_info);
      const bool has_relocations = header.sh_type == SHT_REL || header.sh_type == SHT_RELA;
      if (!has_relocations || header.sh_link != table || caller == functions.end()) continue;
      std::vector<Call>& calls = caller->second.calls;
      for (Cursor relocations(content(index)); relocations.position() < header.sh_size;) {
        const auto relocation = relocations.fixed<Elf64_Rel>();
        if (header.sh_type == SHT_RELA) relocations.fixed<Elf64_Sxword>();  // the addend
        const auto symbol =
            Cursor(content(table), ELF64_R_SYM(relocation.r_info) * sizeof(Elf64_Sym)).fixed<Elf64_Sym>();
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
        const auto offset = static_cast<std::int64_t>(relocation.r_offset);
        const auto call = std::ranges::lower_bound(calls, offset, {}, &Call::offset);
        if (call != calls.end() && call->offset == offset) call->callee = symbol.st_shndx;
      }
    }
  }

  [[nodiscard]] std::size_t sections() const { return header_.e_shnum != 0 ? header_.e_shnum : section(0).sh_size; }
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
