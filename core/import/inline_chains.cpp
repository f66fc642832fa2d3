#include "core/import/inline_chains.hpp"

#include <set>

namespace lanescope {

// The page lists an instruction under each line of its chain, but not in which order. A function is mostly written
// above its callers, or in a header.
std::vector<std::vector<NcuLine>> inline_chains(NcuFunction function) {
  std::map<std::string_view, std::size_t> instructions_in;
  for (const NcuInstruction& instruction : function) {
    for (const NcuLine& line : instruction.lines) ++instructions_in[line.file];
  }
  for (const NcuLine& line : function.front().lines) instructions_in[line.file] = SIZE_MAX;  // the function's own file

  std::vector<std::vector<NcuLine>> chains;
  std::map<NcuLine, std::set<std::vector<NcuLine>>> calls_of;
  for (const NcuInstruction& instruction : function) {
    std::vector<NcuLine>& chain = chains.emplace_back(instruction.lines);
    std::ranges::sort(chain, std::greater(),
                      [&](const NcuLine& line) { return std::pair(instructions_in[line.file], line); });
    if (chain.size() > 1) calls_of[chain.back()].insert(chain);
  }
  // Only some instructions of an inlined line are listed under its call too.
  for (std::vector<NcuLine>& chain : chains) {
    if (chain.size() == 1 && calls_of[chain[0]].size() == 1) chain = *calls_of[chain[0]].begin();
  }
  return chains;
}

}  // namespace lanescope
