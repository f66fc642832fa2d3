#include "core/sass/data_flow.hpp"

#include <ranges>

namespace lanescope {
namespace {

// So that a question about a huge kernel takes a bounded time.
constexpr std::size_t max_instructions_searched = 8192;

}  // namespace

const Operands& DataFlow::operands_of(std::uint32_t instruction) {
  return operands_.try_emplace(instruction, code_.sass[instruction]).first->second;
}

DataFlow::Writers DataFlow::writers_of(std::uint32_t instruction, Register which) {
  Writers found;
  std::set<BlockId> seen;
  std::size_t searched = 0;
  for (std::vector pending{std::pair(graph_.block_of(instruction), instruction)}; !pending.empty();) {
    auto [id, end] = pending.back();
    pending.pop_back();
    const Block& block = graph_[id];
    searched += end - block.first;
    if (searched > max_instructions_searched) return {{}, false};
    if (end > block.last && block.ending == Instruction::Flow::call && callee_may_write(block, which))
      found.instructions.push_back(block.last);

    bool is_replaced = false;
    while (end > block.first && !is_replaced) {
      if (operands_of(--end).writes(which)) found.instructions.push_back(end);
      is_replaced = replaces(end, which);
    }
    if (is_replaced) continue;
    if (block.function == id) found.is_complete = found.is_complete && id == 0;
    for (const BlockId from : block.predecessors) {
      if (seen.insert(from).second) pending.emplace_back(from, graph_[from].last + 1);
    }
  }
  std::ranges::sort(found.instructions);
  found.instructions.erase(std::ranges::unique(found.instructions).begin(), found.instructions.end());
  return found;
}

std::vector<std::uint32_t> DataFlow::readers_of(std::uint32_t instruction, Register which) {
  std::set<std::uint32_t> found;
  std::set<BlockId> seen;
  for (std::vector pending{std::pair(graph_.block_of(instruction), instruction + 1)}; !pending.empty();) {
    auto [id, next] = pending.back();
    pending.pop_back();
    bool is_replaced = false;
    for (; next <= graph_[id].last && !is_replaced; ++next) {
      if (operands_of(next).reads(which)) found.insert(next);
      is_replaced = replaces(next, which);
    }
    if (is_replaced) continue;
    for (const BlockId to : graph_[id].successors) {
      if (seen.insert(to).second) pending.emplace_back(to, graph_[to].first);
    }
  }
  return {found.begin(), found.end()};
}

bool DataFlow::replaces(std::uint32_t instruction, Register which) {
  return !code_.sass[instruction].starts_with('@') && operands_of(instruction).writes(which);
}

bool DataFlow::callee_may_write(const Block& call, Register which) {
  constexpr std::uint8_t first_kept_by_the_abi = 16;
  if (call.callee == no_block) return which.file != Register::File::general || which.number < first_kept_by_the_abi;
  const auto [known, is_new] = written_in_function_.try_emplace(call.callee);
  for (BlockId id = call.callee; is_new && id < graph_.size() && graph_[id].function == call.callee; ++id) {
    for (std::uint32_t i = graph_[id].first; i <= graph_[id].last; ++i) {
      for (const RegisterUse& use : operands_of(i).uses | std::views::filter(&RegisterUse::is_written)) {
        for (std::uint8_t part = 0; part < use.count; ++part)
          known->second.insert({use.first.file, static_cast<std::uint8_t>(use.first.number + part)});
      }
    }
  }
  return known->second.contains(which);
}

}  // namespace lanescope
