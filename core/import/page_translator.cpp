#include "core/import/page_translator.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "common/symbol_names.hpp"
#include "core/analysis/counts.hpp"
#include "core/binary/instruction.hpp"
#include "core/import/cubin_match.hpp"
#include "core/import/source_search.hpp"
#include "core/profile/source_text.hpp"
#include "core/record/profile_builder.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::uint32_t max_line = 10'000'000;

// With single spaces, and with the address that it jumps to as an offset or a name, as nvdisasm gives it.
std::string sass_of(const NcuInstruction& instruction, Stretch own, const std::map<std::uint64_t, std::string>& names) {
  std::string sass;
  std::unique_copy(instruction.sass.begin(), instruction.sass.end(), std::back_inserter(sass),
                   [](char one, char next) { return one == ' ' && next == ' '; });
  const std::size_t last = sass.rfind(" 0x");
  std::uint64_t target = 0;
  if (last == std::string::npos || *std::from_chars(&sass[last + 3], sass.data() + sass.size(), target, 16).ptr != '\0')
    return sass;
  if (target >= own.front().address && target <= own.back().address && own.front().address != 0) {
    return fmt::format("{} {:#x}", sass.substr(0, last), target - own.front().address);
  }
  const bool is_call = Instruction(sass).flow() == Instruction::Flow::call;
  return is_call && names.contains(target) ? sass.substr(0, last + 1) + names.at(target) : sass;
}

bool calls_unlisted_code(const Kernel& kernel) {
  const KernelCounts counts(kernel);
  return kernel.code.functions.size() == 1 && std::ranges::any_of(all_instructions(kernel), [&](std::uint32_t i) {
           return kernel.code.sass[i].find("CALL.ABS") != std::string::npos && counts.of(i).working() > 0;
         });
}

}  // namespace

PageTranslator::PageTranslator(const ImportRequest& request, const std::map<NcuLine, std::string_view>& source_lines)
    : request_(request), source_lines_(source_lines) {
  if (request.cubin.empty()) return;
  try {
    Binary& binary = binaries_.by_id[0];
    binary.lines = read_line_table(binary.cubin.emplace(request.cubin).elf());
  } catch (const std::exception& error) {
    throw Error("{} is not a cubin that can be read ({}). Make one with nvcc -cubin, or cuobjdump -xelf all PROGRAM.",
                request.cubin.string(), error.what());
  }
}

void PageTranslator::add(const NcuLaunch& launch, const LaunchDetails& details) {
  const std::vector<Stretch> runs = functions_of(launch);
  const std::vector<std::string> symbols = symbols_of(launch, runs);
  const std::uint32_t number =
      !request_.cubin.empty()
          ? 0
          : binary_numbers_.try_emplace({launch.kernel, runs[0].size()}, binary_numbers_.size() + 1).first->second;
  Binary& binary = binaries_.by_id[number];
  std::map<std::uint64_t, std::string> names;
  for (std::size_t i = 0; i < runs.size(); ++i) names[runs[i].front().address] = symbols[i];

  spool::ShapeCounts counts{details.shape};
  counts.shape.measured_launches = 1;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Columns& columns = counts.functions[symbols[i]];
    for (const MetricName& name : metrics) {
      if (!launch.measured[name.metric]) continue;
      for (const NcuInstruction& instruction : runs[i]) columns[name.metric].push_back(instruction.counts[name.metric]);
    }
    std::vector<std::string>& sass = binary.listing[symbols[i]];
    if (!sass.empty()) continue;
    for (const NcuInstruction& instruction : runs[i]) sass.push_back(sass_of(instruction, runs[i], names));
    if (request_.cubin.empty()) add_lines(binary, symbols[i], runs[i]);
  }

  spool_.sum.devices[details.device.name].device = details.device;
  const auto [position, is_new] =
      positions_.try_emplace({details.device.name, symbols[0], number}, spool_.sum.kernels.size());
  if (is_new) spool_.sum.kernels.push_back({details.device.name, number, symbols[0], details.resources});
  spool_.sum.kernels[position->second].add(counts);
}

std::vector<std::string> PageTranslator::symbols_of(const NcuLaunch& launch, const std::vector<Stretch>& runs) {
  std::vector<std::string> symbols;
  for (const Stretch run : runs) {
    const std::string name(symbols.empty() ? launch.kernel : "");
    const std::optional<std::string> symbol =
        request_.cubin.empty() ? std::nullopt : matching_symbol(*binaries_.by_id[0].cubin, name, run.size());
    if (!request_.cubin.empty() && !symbol && !name.empty()) {
      throw Error(
          "{} has no kernel {} of {} instructions, so it is not the code that was profiled. Name the cubin of that "
          "build and GPU. For a program with several, export one's kernels with ncu's --kernel-name, or leave --cubin "
          "out.",
          request_.cubin.string(), short_name(name), run.size());
    }
    const bool is_taken = symbol && std::ranges::count(symbols, *symbol) > 0;
    symbols.push_back(symbol && !is_taken ? *symbol
                      : name.empty()      ? fmt::format("function at {:#x}", run.front().address)
                                          : name);
  }
  return symbols;
}

// The page lists an instruction under each line of its chain, but not in which order. A function is mostly written
// above its callers, or in a header.
void PageTranslator::add_lines(Binary& binary, const std::string& symbol, Stretch function) {
  std::map<std::string_view, std::size_t> instructions_in;
  for (const NcuInstruction& instruction : function) {
    for (const NcuLine& line : instruction.lines) ++instructions_in[line.file];
  }
  for (const NcuLine& line : function.front().lines) instructions_in[line.file] = SIZE_MAX;  // the function's own file

  // Only some instructions of an inlined line are listed under its call too.
  std::vector<std::vector<NcuLine>> chains;  // the outermost first
  std::map<NcuLine, std::set<std::vector<NcuLine>>> calls_of;
  for (const NcuInstruction& instruction : function) {
    std::vector<NcuLine>& chain = chains.emplace_back(instruction.lines);
    std::ranges::sort(chain, std::greater(),
                      [&](const NcuLine& line) { return std::pair(instructions_in[line.file], line); });
    if (chain.size() > 1) calls_of[chain.back()].insert(chain);
  }

  const std::size_t section = binary.listed_sections.size() + 1;
  binary.listed_sections[symbol] = {.instructions = function.size(), .functions = {{symbol, 0}}, .index = section};
  std::vector<CompiledFile>& files = binary.lines.files;
  std::vector<LineTable::Row>& rows = binary.lines.rows_by_section[section];
  for (const NcuInstruction& instruction : function) {
    const std::uint64_t offset = instruction.address - function.front().address;
    std::vector<NcuLine>& chain = chains[offset / instruction_bytes];
    if (chain.size() == 1 && calls_of[chain[0]].size() == 1) chain = *calls_of[chain[0]].begin();
    if (chain.empty()) rows.push_back({.offset = offset});
    for (const NcuLine& line : chain) {
      const auto file =
          static_cast<std::size_t>(std::ranges::find(files, line.file, &CompiledFile::path) - files.begin());
      if (file == files.size()) files.push_back({std::string(line.file)});
      rows.push_back({offset, file, line.line, &line == chain.data() ? std::nullopt : std::optional(rows.size() - 1)});
    }
  }
}

Profile PageTranslator::finish() {
  const SourceSearch search(request_.source_folder);
  for (auto& [number, binary] : binaries_.by_id) {
    for (const CompiledFile& file : binary.lines.files) binary.source_copies.push_back(search.find(file.path));
  }
  spool_.sum.complete = true;
  Profile profile = build_profile(spool_, binaries_);
  for (Kernel& kernel : profile.kernels) {
    kernel.cubin.reset();
    if (!calls_unlisted_code(kernel)) continue;
    profile.run.problems.push_back(
        fmt::format("{} calls separately compiled functions, whose counts Nsight Compute has not listed. Record the "
                    "program to see them.",
                    short_name(kernel.symbol)));
  }
  for (SourceFile& source : profile.sources) add_listed_text(source);
  return profile;
}

// The page has the lines that have code. They stand in for a file that was not found, and check one that was.
void PageTranslator::add_listed_text(SourceFile& source) const {
  const SourceText found(source);
  std::string listed;
  std::uint32_t lines = 1;
  for (const auto& [line, text] : source_lines_) {
    if (line.line < lines || line.line > max_line || text.empty() ||
        fs::path(line.file).lexically_normal() != source.path)
      continue;
    listed.append(line.line - std::exchange(lines, line.line), '\n').append(text);
    const bool is_plain = text.find('"') == std::string_view::npos && as_utf8(text) == text;
    if (source.bytes && is_plain && trimmed(found.line(line.line).value_or("")) != trimmed(text))
      source.changed_since_build = true;
  }
  if (!source.bytes && !listed.empty()) source.bytes = listed + '\n';
}

}  // namespace lanescope
