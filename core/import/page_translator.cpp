#include "core/import/page_translator.hpp"

#include <charconv>
#include <format>
#include <ranges>
#include <utility>

#include "core/import/cubin_match.hpp"
#include "core/import/inline_chains.hpp"
#include "core/import/listed_code.hpp"
#include "core/machine_code/section_lines.hpp"
#include "core/model/symbol_names.hpp"
#include "core/sass/instruction.hpp"
#include "core/sources/snapshot.hpp"
#include "core/sources/source_text.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::uint32_t max_line = 10'000'000;

// With single spaces, and with the address that it jumps to as an offset or a name, as nvdisasm gives it.
std::string sass_of(const NcuInstruction& instruction, NcuFunction own,
                    const std::map<std::uint64_t, std::string>& names) {
  std::string sass;
  std::ranges::unique_copy(instruction.sass, std::back_inserter(sass),
                           [](char one, char next) { return one == ' ' && next == ' '; });
  if (const std::size_t label = sass.find("`(");
      label != std::string::npos && sass.find(") 0x", label) != std::string::npos)
    sass.erase(label, sass.find(") 0x", label) + 2 - label);
  const std::size_t last = sass.rfind(" 0x");
  std::uint64_t target = 0;
  if (last == std::string::npos || *std::from_chars(&sass[last + 3], sass.data() + sass.size(), target, 16).ptr != '\0')
    return sass;
  if (target >= own.front().address && target <= own.back().address && own.front().address != 0) {
    return std::format("{} {:#x}", sass.substr(0, last), target - own.front().address);
  }
  const bool is_call = Instruction(sass).flow() == Instruction::Flow::call;
  return is_call && names.contains(target) ? sass.substr(0, last + 1) + names.at(target) : sass;
}

bool calls_unlisted_code(const Kernel& kernel) {
  if (kernel.code.functions.size() > 1) return false;
  return std::ranges::any_of(kernel.shapes, [&](const ShapeCounts& counts) {
    const bool knows_predicates = !counts.columns[Metric::predicated_on].empty();
    const Column& threads = counts.columns[knows_predicates ? Metric::predicated_on : Metric::thread_instructions];
    return std::ranges::any_of(std::views::zip(kernel.code.sass, threads), [](const auto& instruction) {
      return std::get<0>(instruction).contains("CALL.ABS") && std::get<1>(instruction) > 0;
    });
  });
}

void note_once(Run& run, const char* problem) {
  if (!std::ranges::contains(run.problems, problem)) run.problems.emplace_back(problem);
}

Columns columns_of(NcuFunction function, const PerMetric<bool>& measured) {
  Columns columns;
  for (const MetricName& name : metrics) {
    if (!measured[name.metric]) continue;
    for (const NcuInstruction& instruction : function) columns[name.metric].push_back(instruction.counts[name.metric]);
  }
  return columns;
}

}  // namespace

PageTranslator::PageTranslator(const ImportRequest& request, Texts texts)
    : request_(request), texts_(std::move(texts)), search_(request.source_folder) {
  if (request.cubin.empty()) return;
  try {
    given_.emplace(cubin_file_.emplace(request.cubin).bytes());
  } catch (const std::exception& error) {
    throw Error("{} is not a cubin that can be read ({}). Make one with nvcc -cubin, or cuobjdump -xelf all PROGRAM.",
                request.cubin.string(), error.what());
  }
}

void PageTranslator::add(const NcuLaunch& launch, const LaunchDetails& details) {
  const std::vector<NcuFunction> functions = functions_of(launch);
  const Binary* binary = binary_of(details);
  const std::vector<std::string> symbols = symbols_of(launch, functions, binary);
  std::map<std::uint64_t, std::string> names;
  for (const auto& [function, symbol] : std::views::zip(functions, symbols)) names[function.front().address] = symbol;

  const std::optional<CubinId> cubin = binary != nullptr ? std::optional(binary->id) : std::nullopt;
  const auto [position, is_new] =
      positions_.try_emplace({details.device.name, cubin, symbols[0], functions[0].size()}, kernels_.size());
  if (is_new) kernels_.push_back({{.symbol = symbols[0], .resources = details.resources}, details.device, binary});
  ListedKernel& kernel = kernels_[position->second];

  ShapeSums sums{details.shape};
  sums.shape.measured_launches = 1;
  for (const auto& [function, symbol] : std::views::zip(functions, symbols)) {
    sums.functions[symbol] = columns_of(function, launch.measured);
    for (const auto [i, instruction] : std::views::enumerate(function)) {
      for (const auto& [reason, samples] : instruction.stalls)
        kernel.sums.samples[symbol].stalls[std::string(reason)][i] += samples;
    }
    const auto [listed, is_first] = kernel.functions.try_emplace(symbol, ListedFunction{function});
    if (!is_first) continue;
    for (const NcuInstruction& instruction : function)
      listed->second.sass.push_back(sass_of(instruction, function, names));
  }
  kernel.sums.add(sums);
  kernel.sums.duration.add(details.duration);
}

const PageTranslator::Binary* PageTranslator::binary_of(const LaunchDetails& details) {
  if (given_) return &*given_;
  const auto [known, is_new] = embedded_.try_emplace(details.cubin.data());
  try {
    if (is_new && !details.cubin.empty()) known->second.emplace(details.cubin);
  } catch (const std::exception&) {
    return nullptr;  // its kernels still have their counts
  }
  return known->second ? &*known->second : nullptr;
}

std::vector<std::string> PageTranslator::symbols_of(const NcuLaunch& launch, const std::vector<NcuFunction>& functions,
                                                    const Binary* binary) const {
  std::vector<std::string> symbols;
  for (const NcuFunction function : functions) {
    const std::string name(symbols.empty() ? launch.kernel : "");
    const auto callee = launch.callees.find(function.front().address);
    if (callee != launch.callees.end() && !std::ranges::contains(symbols, callee->second)) {
      symbols.emplace_back(callee->second);
      continue;
    }
    const std::optional<std::string> symbol =
        binary != nullptr ? matching_symbol(binary->cubin, name, function.size()) : std::nullopt;
    if (given_ && !symbol && !name.empty()) {
      throw Error(
          "{} has no kernel {} of {} instructions, so it is not the code that was profiled. Name the cubin of that "
          "build and GPU. For a program with several, export one's kernels with ncu's --kernel-name, or leave --cubin "
          "out.",
          request_.cubin.string(), short_name(name), function.size());
    }
    const bool is_taken = symbol && std::ranges::contains(symbols, *symbol);
    symbols.push_back(symbol && !is_taken ? *symbol
                      : name.empty()      ? std::format("function at {:#x}", function.front().address)
                                          : name);
  }
  return symbols;
}

CodeBuilder::Section PageTranslator::describe(const std::string& symbol, const ListedKernel& kernel,
                                              CodeBuilder& code) {
  const ListedFunction& function = kernel.functions.at(symbol);
  const Cubin::Section* compiled = kernel.binary != nullptr ? kernel.binary->cubin.find(symbol) : nullptr;
  CodeBuilder::Section section;
  if (compiled == nullptr || compiled->instructions() != function.sass.size()) {
    for (const std::vector<NcuLine>& chain : inline_chains(function.instructions)) {
      std::int32_t& location = section.location.emplace_back(no_location);
      for (const NcuLine& line : chain) {
        if (line.line != 0) location = code.add_location({source_of({std::string(line.file)}), line.line, location});
      }
    }
  } else {
    const LineTable& lines = kernel.binary->lines;
    section = describe_section(*compiled, lines, [&](std::size_t file) { return source_of(lines.files[file]); }, code);
  }
  section.sass = function.sass;
  return section;
}

std::uint32_t PageTranslator::source_of(const CompiledFile& file) {
  const auto [index, is_new] = source_indices_.try_emplace(file.path);
  if (!is_new) return index->second;
  SourceFile source = snapshot_of(file, search_.find(file.path));
  if (const auto embedded = texts_.files.find(file.path); embedded != texts_.files.end())
    source = {source.path, std::string(embedded->second)};
  add_listed_text(source);
  return index->second = builder_.add_source(std::move(source));
}

Profile PageTranslator::finish(const std::set<std::string_view>& without_counts) {
  Run run{.command = {request_.file.filename()}, .recorded_by = "Nsight Compute"};
  for (const ListedKernel& listed : kernels_) {
    Kernel kernel = kernel_with_code(
        listed.sums, {}, [&](const std::string& symbol, CodeBuilder& code) { return describe(symbol, listed, code); });
    kernel.device = builder_.add_device(listed.device);
    kernel.debug_build =
        listed.binary != nullptr ? listed.binary->cubin.is_debug_build() : looks_like_a_debug_build(kernel.code);
    if (!kernel.code.has_sass())
      note_once(run,
                "This Nsight Compute cannot disassemble the report's GPU code, so there is no SASS text. Import it "
                "with an older one.");
    for (auto& [shape, counts] : kernel.shapes) {
      if (!counts[Metric::thread_instructions].empty()) continue;
      work_out_active_threads(kernel.code, counts);
      note_once(run,
                "The active threads were not counted, only those that are predicated on. They are worked out from the "
                "instructions without a guard, which is not exact everywhere.");
    }
    if (calls_unlisted_code(kernel)) {
      run.problems.push_back(
          std::format("{} calls separately compiled functions, whose counts Nsight Compute has not listed. Record the "
                      "program to see them.",
                      short_name(kernel.symbol)));
    }
    builder_.add_kernel(std::move(kernel));
  }
  for (const std::string_view symbol : without_counts) {
    builder_.add_kernel({.symbol = std::string(symbol),
                         .device = builder_.add_device(kernels_.front().device),
                         .unmeasured = {{"Nsight Compute has no counts for it", 1}},
                         .shapes = {{{.launches = 1}}}});
  }
  return builder_.finish(std::move(run));
}

// The page has the lines that have code. They stand in for a file that was not found, and check one that was.
void PageTranslator::add_listed_text(SourceFile& source) const {
  const SourceText found(source);
  std::string listed;
  std::uint32_t lines = 1;
  for (const auto& [line, text] : texts_.lines) {
    if (line.line < lines || line.line > max_line || text.empty() ||
        fs::path(line.file).lexically_normal() != source.path)
      continue;
    listed.append(line.line - std::exchange(lines, line.line), '\n').append(text);
    const bool is_plain = !text.contains('"') && as_utf8(text) == text;
    if (source.bytes && is_plain && trimmed(found.line(line.line).value_or("")) != trimmed(text))
      source.changed_since_build = true;
  }
  if (!source.bytes && !listed.empty()) source.bytes = listed + '\n';
}

}  // namespace lanescope
