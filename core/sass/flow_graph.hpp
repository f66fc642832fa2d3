#pragma once

#include "core/model/profile.hpp"
#include "core/sass/instruction.hpp"

namespace lanescope {

using BlockId = std::uint32_t;
constexpr BlockId no_block = UINT32_MAX;

// Instructions that run one after the other.
struct Block {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  Instruction::Flow ending = Instruction::Flow::onward;
  bool is_conditional = false;
  std::vector<BlockId> successors;  // within its function: a call goes on to where it returns
  std::vector<BlockId> predecessors;
  BlockId callee = no_block;  // also for a call through a register

  BlockId function = no_block;  // its first block
  std::uint32_t rank = 0;       // in FlowGraph::order
  BlockId dominator = no_block;
  BlockId loop = no_block;        // the header of the innermost that it is in, which may be itself
  BlockId outer_loop = no_block;  // of a header
};

// The ways through a kernel's code.
class FlowGraph {
 public:
  // A block also starts at each instruction that `starts` marks.
  FlowGraph(const Code& code, std::vector<bool> starts);

  [[nodiscard]] const Block& operator[](BlockId block) const { return blocks_[block]; }
  [[nodiscard]] std::size_t size() const { return blocks_.size(); }
  [[nodiscard]] BlockId block_of(std::uint32_t instruction) const { return block_of_[instruction]; }
  // Each block comes after its predecessors, but for those that close a loop.
  [[nodiscard]] const std::vector<BlockId>& order() const { return order_; }

  [[nodiscard]] bool goes_back(BlockId from, BlockId to) const { return blocks_[to].rank <= blocks_[from].rank; }
  [[nodiscard]] bool dominates(BlockId above, BlockId below) const;
  [[nodiscard]] bool is_in_loop(BlockId block, BlockId header) const;
  // Whether threads can leave its innermost loop at its end.
  [[nodiscard]] bool leaves_loop(BlockId block) const;

 private:
  void cut_into_blocks(const Code& code, std::vector<bool> starts);
  void adopt_orphans(const Code& code, const std::vector<bool>& is_entry);
  void rank_function(BlockId entry);
  void find_dominators();
  void find_loop(BlockId header);

  std::vector<Block> blocks_;
  std::vector<BlockId> block_of_;
  std::vector<BlockId> order_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> dominated_;  // a range, when the dominator tree is laid out flat
};

}  // namespace lanescope
