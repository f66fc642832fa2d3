#include "core/sass/flow_graph.hpp"

#include <ranges>
#include <unordered_map>
#include <utility>

namespace lanescope {
namespace {

using Flow = Instruction::Flow;

// A branch, call, return or exit.
struct Transfer {
  std::uint32_t at = 0;
  Flow flow = Flow::onward;
  bool is_conditional = false;
  std::vector<std::uint32_t> targets;  // instructions
};

std::vector<Transfer> transfers_in(const Code& code) {
  std::unordered_map<std::string_view, std::uint32_t> functions;
  for (const Function& function : code.functions) functions.emplace(function.symbol, function.first_instruction);

  std::vector<Transfer> transfers;
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    const Instruction instruction(code.sass[i]);
    if (instruction.flow() == Flow::onward) continue;
    Transfer& transfer = transfers.emplace_back(Transfer{i, instruction.flow(), instruction.is_conditional()});
    if (transfer.flow == Flow::ret || transfer.flow == Flow::exit) continue;
    for (const std::uint32_t offset : instruction.targets()) {
      if (const std::optional<std::uint32_t> target = code.instruction_at(offset, i))
        transfer.targets.push_back(*target);
    }
    if (transfer.flow != Flow::call) continue;
    // The compiler leaves a long loop with a conditional call that never returns.
    if (transfer.is_conditional && !transfer.targets.empty()) transfer.flow = Flow::branch;
    if (const auto named = functions.find(instruction.callee()); named != functions.end())
      transfer.targets = {named->second};
  }
  return transfers;
}

}  // namespace

FlowGraph::FlowGraph(const Code& code, std::vector<bool> starts) {
  if (code.size() == 0) return;
  cut_into_blocks(code, std::move(starts));

  std::vector<bool> is_entry(size());
  is_entry[0] = true;
  for (const Function& function : code.functions) is_entry[block_of(function.first_instruction)] = true;
  for (const Block& block : blocks_) {
    if (block.callee != no_block) is_entry[block.callee] = true;
  }
  for (BlockId block = 0; block + 1 < size(); ++block) {
    if (is_entry[block + 1]) std::erase(blocks_[block].successors, block + 1);
  }
  adopt_orphans(code, is_entry);
  for (const bool only_entries : {true, false}) {
    for (BlockId block = 0; block < size(); ++block) {
      if (blocks_[block].function == no_block && (is_entry[block] || !only_entries)) rank_function(block);
    }
  }
  for (const BlockId block : order_) {
    for (const BlockId successor : blocks_[block].successors) blocks_[successor].predecessors.push_back(block);
  }
  find_dominators();
  std::ranges::for_each(order_ | std::views::reverse, [&](BlockId block) { find_loop(block); });
}

void FlowGraph::cut_into_blocks(const Code& code, std::vector<bool> starts) {
  const std::vector<Transfer> transfers = transfers_in(code);
  starts.resize(code.size() + 1);
  starts[0] = true;
  for (const Function& function : code.functions) starts[function.first_instruction] = true;
  for (const Transfer& transfer : transfers) {
    starts[transfer.at + 1] = true;
    for (const std::uint32_t target : transfer.targets) starts[target] = true;
  }
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    if (starts[i] && i > 0) blocks_.back().successors = {static_cast<BlockId>(size())};
    if (starts[i]) blocks_.push_back({.first = i});
    blocks_.back().last = i;
    block_of_.push_back(size() - 1);
  }
  for (const Transfer& transfer : transfers) {
    Block& block = blocks_[block_of(transfer.at)];
    block.ending = transfer.flow;
    block.is_conditional = transfer.is_conditional;
    if (!transfer.is_conditional && transfer.flow != Flow::call) block.successors.clear();
    for (const std::uint32_t target : transfer.targets) {
      (transfer.flow == Flow::call ? block.callee : block.successors.emplace_back()) = block_of(target);
    }
    std::ranges::sort(block.successors);
    block.successors.erase(std::ranges::unique(block.successors).begin(), block.successors.end());
  }
}

// Code that no branch leads to belongs to the last indirect branch before it whose targets are not known.
void FlowGraph::adopt_orphans(const Code& code, const std::vector<bool>& is_entry) {
  std::vector<bool> is_reached = is_entry;
  for (const Block& block : blocks_) {
    for (const BlockId successor : block.successors) is_reached[successor] = true;
  }
  Block* parent = nullptr;
  for (BlockId id = 0; id < size(); ++id) {
    Block& block = blocks_[id];
    if (is_entry[id]) parent = nullptr;
    if (!is_reached[id] && parent != nullptr) parent->successors.push_back(id);
    if (block.ending == Flow::indirect_branch && Instruction(code.sass[block.last]).targets().empty()) parent = &block;
  }
}

// Reverse postorder, without recursion: a kernel can have ten thousand blocks in a row.
void FlowGraph::rank_function(BlockId entry) {
  const auto start = std::ssize(order_);
  std::vector<std::pair<BlockId, std::size_t>> path{{entry, 0}};
  blocks_[entry].function = entry;
  while (!path.empty()) {
    auto& [block, visited] = path.back();
    std::vector<BlockId>& successors = blocks_[block].successors;
    if (visited == successors.size()) {
      std::erase_if(successors, [&](BlockId other) { return blocks_[other].function != entry; });
      order_.push_back(block);
      path.pop_back();
    } else if (const BlockId next = successors[successors.size() - ++visited]; blocks_[next].function == no_block) {
      blocks_[next].function = entry;
      path.emplace_back(next, 0);
    }
  }
  std::reverse(order_.begin() + start, order_.end());
  for (auto rank = static_cast<std::uint32_t>(start); rank < order_.size(); ++rank) blocks_[order_[rank]].rank = rank;
}

// Cooper, Harvey and Kennedy's method. One pass is enough where each loop has one entry.
void FlowGraph::find_dominators() {
  for (const BlockId id : order_) {
    Block& block = blocks_[id];
    for (auto from = block.predecessors.rbegin(); from != block.predecessors.rend(); ++from) {
      if (goes_back(*from, id)) continue;
      BlockId other = *from;
      if (block.dominator == no_block) block.dominator = other;
      while (block.dominator != other) {
        BlockId& later = blocks_[block.dominator].rank > blocks_[other].rank ? block.dominator : other;
        later = blocks_[later].dominator;
      }
    }
  }

  std::vector<std::uint32_t> sizes(size(), 1);
  std::ranges::for_each(order_ | std::views::reverse, [&](BlockId id) {
    if (const BlockId above = blocks_[id].dominator; above != no_block) sizes[above] += sizes[id];
  });
  dominated_.resize(size());
  for (const BlockId id : order_) {
    const BlockId above = blocks_[id].dominator;
    const std::uint32_t place = above == no_block ? blocks_[id].rank : dominated_[above].second;
    if (above != no_block) dominated_[above].second += sizes[id];
    dominated_[id] = {place, place + 1};
  }
}

// Inner loops are found first.
void FlowGraph::find_loop(BlockId header) {
  std::vector<BlockId> pending;
  std::ranges::copy_if(blocks_[header].predecessors, std::back_inserter(pending),
                       [&](BlockId from) { return goes_back(from, header); });
  if (!pending.empty()) blocks_[header].loop = header;
  while (!pending.empty()) {
    BlockId id = pending.back();
    pending.pop_back();
    if (blocks_[id].loop != no_block) id = blocks_[id].loop;
    while (blocks_[id].outer_loop != no_block) id = blocks_[id].outer_loop;
    Block& block = blocks_[id];
    if (block.rank <= blocks_[header].rank) continue;
    (block.loop == id ? block.outer_loop : block.loop) = header;
    pending.insert(pending.end(), block.predecessors.begin(), block.predecessors.end());
  }
}

bool FlowGraph::dominates(BlockId above, BlockId below) const {
  return dominated_[above].first <= dominated_[below].first && dominated_[below].first < dominated_[above].second;
}

bool FlowGraph::is_in_loop(BlockId block, BlockId header) const {
  BlockId loop = blocks_[block].loop;
  while (loop != no_block && loop != header) loop = blocks_[loop].outer_loop;
  return loop == header;
}

bool FlowGraph::leaves_loop(BlockId block) const {
  const Block& own = blocks_[block];
  if (own.loop == no_block) return false;
  return own.ending == Flow::exit || own.ending == Flow::ret ||
         std::ranges::any_of(own.successors, [&](BlockId next) { return !is_in_loop(next, own.loop); });
}

}  // namespace lanescope
