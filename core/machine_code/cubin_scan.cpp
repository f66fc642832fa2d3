#include "core/machine_code/cubin_scan.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/machine_code/call_graph.hpp"
#include "core/machine_code/cubin.hpp"
#include "core/machine_code/line_programs.hpp"
#include "core/machine_code/opcodes.hpp"

namespace lanescope {
namespace {

// These libraries' kernels poll to pass partial results between their own blocks.
bool is_from_math_library(std::string_view symbol) {
  constexpr std::array marks{
      "cutlass", "xmma", "nvjet", "cublas", "cudnn", "_ZN3cub", "_ZN6thrust", "at_cuda_detail3cub", "_ZN2at6native"};
  return std::ranges::any_of(marks, [&](const char* mark) { return symbol.contains(mark); });
}

Waiting waiting_of_kernel(std::string_view symbol, const Polling& polling) {
  if (polling.in_loop == Poll::none) return {};
  if (is_from_math_library(symbol)) return {.polls = polling.system_wide, .on_host = polling.system_wide};
  return {true, polling.in_loop == Poll::spin, polling.system_wide};
}

void name_callees(const Cubin& cubin, CallGraph& functions) {
  for (auto& [section, function] : functions) {
    const std::map<std::uint64_t, ElfFile::Relocation> relocations = cubin.elf().relocations_of(section);
    for (Call& call : function.calls) {
      const auto relocation = relocations.find(call.offset);
      if (relocation == relocations.end()) continue;
      const ElfFile::Symbol& callee = cubin.symbols().at(relocation->second.symbol);
      if (callee.is_function) call.callee = callee.section;
    }
  }
}

std::vector<std::string_view> children_of(const Cubin& cubin, std::size_t kernel_section) {
  constexpr std::uint32_t kernel_descriptor = 0x3e;  // R_CUDA_FUNC_DESC32_LO_32
  std::set<std::string_view> children;
  std::set<std::size_t> seen{kernel_section};
  for (std::vector<std::size_t> open{kernel_section}; !open.empty();) {
    const std::size_t section = open.back();
    open.pop_back();
    for (const auto& [offset, relocation] : cubin.elf().relocations_of(section)) {
      const ElfFile::Symbol& target = cubin.symbols().at(relocation.symbol);
      if (!target.is_function || target.section == SHN_UNDEF) continue;
      if (relocation.type == kernel_descriptor) children.insert(target.name);
      if (seen.insert(target.section).second) open.push_back(target.section);
    }
  }
  return {children.begin(), children.end()};
}

bool launches_from_device(const Cubin& cubin) {
  return std::ranges::any_of(cubin.symbols(),
                             [](const ElfFile::Symbol& symbol) { return symbol.name.contains("LaunchDevice"); });
}

// The compiler leaves out the WARPSYNC before these instructions if it expects the warp to have reconverged.
bool is_fragile(const Cubin::Section& kernel) {
  if (kernel.functions.size() < 2) return false;
  const std::vector<Word> code = words_in(kernel.code);
  const auto needs_the_warp = [](Word word) { return is_one_of(word, {Op::bar, Op::shfl, Op::vote, Op::match}); };
  return shares_barriers(code) && std::ranges::any_of(code, needs_the_warp);
}

void scan_kernels(const Cubin& cubin, CubinScan& found) {
  CallGraph functions;
  for (const auto& [symbol, section] : cubin.sections()) {
    functions[section.index] = scan_function(section.code, section.is_kernel, cubin.architecture());
    found.has_shared_functions = found.has_shared_functions || !section.is_kernel;
  }
  if (found.has_shared_functions) name_callees(cubin, functions);
  inherit_polling(functions);
  const bool has_children = found.has_shared_functions && launches_from_device(cubin);
  const bool has_constants = !cubin.elf().section(user_constants).empty();
  for (const auto& [symbol, section] : cubin.sections()) {
    if (!section.is_kernel) continue;
    found.kernels.push_back({symbol, waiting_of_kernel(symbol, functions[section.index].polling)});
    found.kernels.back().is_fragile = is_fragile(section);
    found.kernels.back().reads_constants =
        has_constants &&
        (found.has_shared_functions || std::ranges::any_of(words_in(section.code), may_read_user_constants));
    if (has_children) found.kernels.back().children = children_of(cubin, section.index);
  }
}

}  // namespace

bool may_read_user_constants(Word word) {
  const bool has_no_constant =
      std::ranges::contains(std::array{1U, 2U, 4U}, word[field::form]) && op_of(word) != Op::ldcu;
  return word[field::constant_bank] == 3 && !has_no_constant;
}

CubinScan scan_cubin(std::string_view bytes) {
  CubinScan found;
  try {
    const Cubin cubin(bytes);
    scan_kernels(cubin, found);
    for (const LineProgram& program : line_programs_in(cubin.elf().section(".debug_line"))) {
      for (const CompiledFile& file : program.files) found.sources.push_back(file.path);
    }
  } catch (const std::exception&) {
    found.sources.clear();  // `record` reads the cubin again, and says what is wrong with it
  }
  return found;
}

}  // namespace lanescope
