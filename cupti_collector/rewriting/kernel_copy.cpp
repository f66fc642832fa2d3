#include "cupti_collector/rewriting/kernel_copy.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include "core/machine_code/cubin_scan.hpp"
#include "core/machine_code/cursor.hpp"
#include "core/machine_code/opcodes.hpp"
#include "core/machine_code/polling.hpp"
#include "cupti_collector/rewriting/elf_writer.hpp"
#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

constexpr unsigned oldest_architecture = 75;
constexpr const char* calls_other_code = "it is linked with separately compiled functions (-rdc, -G)";

// Each of these is followed by a kernel's name.
constexpr std::array<std::string_view, 6> own_sections{".text.",         ".nv.info.",   ".nv.constant0.",
                                                       ".nv.constant2.", ".nv.shared.", ".nv.local."};
constexpr std::array<std::string_view, 6> module_sections{".nv.info",       ".nv.compat",    ".nv.callgraph",
                                                          ".nv.rel.action", ".nv.constant4", ".nv.shared.reserved.0"};
// The driver has these, and they keep no state in the module.
constexpr std::array<std::string_view, 6> services{"vprintf", "vfprintf",     "malloc",
                                                   "free",    "__assertfail", "cudaGraphSetConditional"};

bool is_variable(const ElfFile::Symbol& symbol) {
  constexpr unsigned cuda_object = 13;
  const unsigned type = ELF64_ST_TYPE(symbol.info);
  return (type == STT_OBJECT || type == cuda_object) && symbol.section != SHN_UNDEF;
}

// As the driver would.
void relocate(std::string& bytes, std::uint64_t offset, std::uint32_t type, std::uint64_t address) {
  constexpr std::uint32_t whole = 2;    // R_CUDA_64
  constexpr std::uint32_t generic = 4;  // R_CUDA_G64
  constexpr std::uint32_t lower = 56;   // R_CUDA_ABS32_LO_32
  constexpr std::uint32_t upper = 57;
  auto value = Cursor(bytes, offset).fixed<std::uint64_t>();
  if (type == whole || type == generic) {
    value += address;
  } else if ((type == lower || type == upper) && value >> 32 == 0) {
    value |= (type == lower ? address : address >> 32) << 32;
  } else {
    throw Refusal(std::format("it has a relocation that is not known ({})", type));
  }
  std::memcpy(&bytes[offset], &value, sizeof value);
}

class Copier {
 public:
  Copier(const Cubin& cubin, const Cubin::Section& kernel, const AddressOf& address_of)
      : cubin_(cubin),
        elf_(cubin.elf()),
        kernel_(kernel),
        name_(cubin.symbols()[kernel.symbol_index].name),
        address_of_(address_of),
        of_module_(attributes_in(elf_.section(".nv.info"))),
        attributes_(elf_.section(".nv.info." + name_), of_module_, kernel.symbol_index) {}

  KernelCopy copy() {
    OriginalCode original = read_code();
    const bool has_constants =
        !elf_.section(user_constants).empty() && std::ranges::any_of(original.words, may_read_user_constants);
    const std::size_t bank = elf_.find_section(".nv.constant0." + name_).value();
    const std::uint32_t first_parameter = elf_.section(bank).size() - attributes_.parameter_bytes();
    code_ = add_probes(std::move(original), first_parameter + attributes_.extra_parameter());

    add_sections(has_constants);
    add_symbols();
    section(kernel_.index)
        .bytes.assign(reinterpret_cast<const char*>(code_.words.data()), code_.words.size() * sizeof(Word));
    section(bank).bytes.resize(first_parameter + attributes_.extra_parameter() + sizeof(ProbeArguments));
    const SymbolMap symbols = [&](std::uint32_t index) { return symbols_.contains(index) ? symbols_[index] : 0; };
    section(".nv.info." + name_).bytes =
        attributes_.own_section(code_, symbols, section_symbols_.at(bank), first_parameter);
    section(".nv.info").bytes = attributes_.module_section(code_, symbols);
    if (elf_.find_section(".nv.callgraph")) section(".nv.callgraph").bytes = call_graph(symbols);
    for (const std::size_t index : sections_ | std::views::keys) {
      link(index);
      if (elf_.name_of_section(index) != user_constants) add_relocations(index);
    }

    return {out_.file(elf_.header()),
            std::move(code_.plan),
            std::move(code_.origins),
            attributes_.parameter_offsets(),
            attributes_.parameter_bytes(),
            has_constants ? std::optional(constants()) : std::nullopt,
            scan_function(kernel_.code, true, cubin_.architecture()).polling.anywhere != Poll::none};
  }

 private:
  [[nodiscard]] OriginalCode read_code() const {
    OriginalCode code{words_in(kernel_.code), cubin_.architecture(), attributes_.registers()};
    attributes_.add_landmarks(code.landmarks);
    for (const Function& function : kernel_.functions) code.landmarks.entries.insert(function.first_instruction);
    for (const std::uint64_t offset : elf_.relocations_of(kernel_.index) | std::views::keys)
      code.landmarks.listed.insert(offset / sizeof(Word));
    const auto calls_out = [](Word word) { return op_of(word) == Op::call_absolute; };
    if (std::ranges::any_of(code.words, calls_out) &&
        !std::ranges::all_of(cubin_.sections() | std::views::values, &Cubin::Section::is_kernel))
      throw Refusal(calls_other_code);
    return code;
  }

  void add_sections(bool has_constants) {
    for (std::size_t index = 1; index < elf_.section_headers().size(); ++index) {
      const std::string_view name = elf_.name_of_section(index);
      const Elf64_Shdr& header = elf_.section_headers()[index];
      const auto* prefix =
          std::ranges::find_if(own_sections, [&](std::string_view each) { return name.starts_with(each); });
      const bool is_own = prefix != own_sections.end() && name.substr(prefix->size()) == name_;
      if (is_own || std::ranges::contains(module_sections, name) || name.starts_with(".note.nv.") ||
          (has_constants && name == user_constants)) {
        sections_[index] = out_.add_section(name, header, elf_.section(index));
        continue;
      }
      // The variables stay in the original, and the ".merc" sections describe the code once more for other GPUs.
      const bool is_known = prefix != own_sections.end() || name == user_constants || name.starts_with(".nv.global") ||
                            name.starts_with(".nv.merc.") || name.contains("debug");
      if (!is_known && (header.sh_flags & SHF_ALLOC) != 0)
        throw Refusal(std::format("its module has a section that is not known ({})", name));
    }
  }

  void add_symbols() {
    for (const auto [index, symbol] : std::views::enumerate(cubin_.symbols())) {
      const bool is_from_the_driver = symbol.section == SHN_UNDEF &&
                                      (std::ranges::contains(services, symbol.name) || symbol.name.starts_with(".nv."));
      if (!is_from_the_driver && !sections_.contains(symbol.section)) continue;
      const bool is_kernel = std::cmp_equal(index, kernel_.symbol_index);
      const std::uint32_t added = symbols_[index] = out_.add_symbol(
          symbol.name,
          {.st_info = symbol.info,
           .st_other = symbol.other,
           .st_shndx = static_cast<Elf64_Section>(is_from_the_driver ? SHN_UNDEF : sections_[symbol.section]),
           .st_value = symbol.value,
           .st_size = is_kernel ? code_.words.size() * sizeof(Word) : symbol.size});
      if (ELF64_ST_TYPE(symbol.info) == STT_SECTION) section_symbols_[symbol.section] = added;
    }
  }

  // Pairs of caller and callee, between markers that have no caller.
  [[nodiscard]] std::string call_graph(const SymbolMap& symbols) const {
    std::string kept;
    for (Cursor in(elf_.section(".nv.callgraph")); !in.is_at_end();) {
      const auto call = in.fixed<std::array<std::uint32_t, 2>>();
      const std::array renamed{symbols(call[0]), symbols(call[1])};
      if (call[0] == 0 || (renamed[0] != 0 && renamed[1] != 0)) append_bytes(kept, call[0] == 0 ? call : renamed);
    }
    return kept;
  }

  void link(std::size_t index) {
    Elf64_Shdr& header = section(index).header;
    const auto renamed = [&](std::uint32_t other) -> std::uint32_t {
      if (other != 0 && elf_.section_headers().at(other).sh_type == SHT_SYMTAB) return ElfWriter::symbol_table;
      return sections_.contains(other) ? sections_[other] : 0;
    };
    header.sh_link = renamed(header.sh_link);
    // Up to sm_89, a kernel's section also has the number of registers.
    const std::uint32_t registers = header.sh_info >> 24 != 0 ? code_.registers << 24 : 0;
    header.sh_info = index == kernel_.index ? registers | symbols_.at(kernel_.symbol_index) : renamed(header.sh_info);
  }

  // Those of variables are resolved here, so that the copy uses the original's.
  void add_relocations(std::size_t index) {
    std::string left;
    for (auto [original_offset, relocation] : elf_.relocations_of(index)) {
      const std::uint64_t offset =
          index != kernel_.index
              ? original_offset
              : code_.places.at(original_offset / sizeof(Word)) * sizeof(Word) + original_offset % sizeof(Word);
      const ElfFile::Symbol& symbol = cubin_.symbols().at(relocation.symbol);
      if (is_variable(symbol) && !elf_.name_of_section(symbol.section).starts_with(".nv.shared")) {
        relocate(section(index).bytes, offset, relocation.type, address_of(symbol.name) + relocation.addend);
      } else if (symbols_.contains(relocation.symbol)) {
        append_bytes(left,
                     Elf64_Rela{offset, ELF64_R_INFO(symbols_[relocation.symbol], relocation.type), relocation.addend});
      } else {
        throw Refusal(symbol.section != SHN_UNDEF ? calls_other_code : std::format("its module needs {}", symbol.name));
      }
    }
    if (left.empty()) return;
    out_.add_section(std::format(".rela{}", elf_.name_of_section(index)),
                     {.sh_type = SHT_RELA,
                      .sh_flags = SHF_INFO_LINK,
                      .sh_link = ElfWriter::symbol_table,
                      .sh_info = sections_[index],
                      .sh_addralign = 8,
                      .sh_entsize = sizeof(Elf64_Rela)},
                     left);
  }

  std::uint64_t address_of(std::string_view name) {
    if (variables_.empty()) {
      for (const ElfFile::Symbol& symbol : cubin_.symbols() | std::views::filter(is_variable))
        ++variables_[symbol.name];
    }
    const std::optional<std::uint64_t> address = variables_[name] == 1 ? address_of_(std::string(name)) : std::nullopt;
    if (!address) throw Refusal(std::format("the variable {} of its module was not found", name));
    return *address;
  }

  KernelCopy::Constants constants() {
    const std::size_t bank = elf_.find_section(user_constants).value();
    const auto first = std::ranges::find_if(cubin_.symbols(), [&](const ElfFile::Symbol& symbol) {
      return is_variable(symbol) && symbol.section == bank && symbol.value == 0;
    });
    if (first == cubin_.symbols().end()) throw Refusal("its constants have no name");
    address_of(first->name);
    return {std::string(first->name), elf_.section(bank).size()};
  }

  ElfWriter::Section& section(std::size_t original) { return out_.section(sections_.at(original)); }
  ElfWriter::Section& section(std::string_view name) { return section(elf_.find_section(name).value()); }

  const Cubin& cubin_;
  const ElfFile& elf_;
  const Cubin::Section& kernel_;
  std::string name_;
  const AddressOf& address_of_;
  std::vector<Attribute> of_module_;
  KernelAttributes attributes_;
  CountingCode code_;
  ElfWriter out_;
  // From the original's indices to the copy's.
  std::map<std::size_t, std::uint32_t> sections_;
  std::map<std::size_t, std::uint32_t> symbols_;
  std::map<std::size_t, std::uint32_t> section_symbols_;
  std::map<std::string_view, int> variables_;  // how many have each name: a linker may leave several
};

}  // namespace

KernelCopy copy_kernel(const Cubin& cubin, std::string_view symbol, const AddressOf& address_of) {
  if (cubin.architecture() < oldest_architecture || cubin.architecture() > newest_known_architecture)
    throw Refusal(std::format("the machine code of sm_{} is not known", cubin.architecture()));
  const Cubin::Section* kernel = cubin.find(symbol);
  if (kernel == nullptr || cubin.elf().header().e_type != ET_EXEC) throw Refusal("the driver has linked its code");
  return Copier(cubin, *kernel, address_of).copy();
}

}  // namespace lanescope::collector
