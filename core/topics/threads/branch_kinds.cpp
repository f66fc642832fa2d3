#include "core/topics/threads/branch_kinds.hpp"

namespace lanescope::threads {

using Flow = Instruction::Flow;

BranchKinds::BranchKinds(const Code& code, const CountedGraph& counted) : code_(code), graph_(counted.graph) {
  for (const BlockId block : graph_.order()) {
    if (!graph_.leaves_loop(block)) continue;
    const Block& test = graph_[block];
    loops_by_location_[code.location[test.last]].insert(test.loop);
    if (counted.ran(block) && counted.divergences_at(block).value_or(1) > 0)
      first_divergent_test_.emplace(test.loop, block);
  }
}

BranchKinds::Blame BranchKinds::blame_for(BlockId divergent) const {
  const Block& block = graph_[divergent];
  const bool has_line = code_.location[block.last] != no_location;
  if (has_line && (graph_.leaves_loop(divergent) || guards_loop_on_its_line(divergent)))
    return {&kind::loop, block.last};
  if (graph_.leaves_loop(divergent)) {
    const auto first = first_divergent_test_.find(block.loop);
    return {&kind::loop, first == first_divergent_test_.end() ? block.last : graph_[first->second].last};
  }
  if (const BlockId test = has_line ? no_block : loop_test_skipped_by(divergent); test != no_block) {
    return {&kind::loop, graph_[test].last};
  }
  const bool leaves = block.ending == Flow::exit || block.ending == Flow::ret ||
                      (block.ending == Flow::branch &&
                       std::ranges::any_of(block.successors, [&](BlockId next) { return only_ends(next); }));
  return {leaves ? &kind::early_exit : &kind::branch, block.last};
}

// The compiler tests before a loop whether it runs at all, and for the remainder around one that it has unrolled.
bool BranchKinds::guards_loop_on_its_line(BlockId divergent) const {
  const auto loops = loops_by_location_.find(code_.location[graph_[divergent].last]);
  if (loops == loops_by_location_.end()) return false;
  for (BlockId around = graph_[divergent].loop; around != no_block; around = graph_[around].outer_loop) {
    if (loops->second.contains(around)) return false;  // it is in the body of a loop that is written on one line
  }
  return true;
}

// Without line information, a branch counts as such a test if it skips an uneven loop and few other instructions.
BlockId BranchKinds::loop_test_skipped_by(BlockId divergent) const {
  constexpr BlockId max_blocks = 32;
  constexpr std::uint32_t max_instructions_outside = 24;
  const Block& guard = graph_[divergent];
  if (guard.ending != Flow::branch || guard.successors.size() != 2) return no_block;
  const BlockId end = guard.successors.back();
  if (end <= divergent || end - divergent > max_blocks) return no_block;

  BlockId test = no_block;
  std::uint32_t outside = 0;
  for (BlockId id = divergent + 1; id < end; ++id) {
    const Block& block = graph_[id];
    if (block.loop == guard.loop) outside += block.last - block.first + 1;
    const bool is_next_level = block.loop == id && block.outer_loop == guard.loop;
    if (test == no_block && is_next_level && first_divergent_test_.contains(id)) test = first_divergent_test_.at(id);
  }
  return outside <= max_instructions_outside ? test : no_block;
}

// Whether the kernel ends from here without doing anything more.
bool BranchKinds::only_ends(BlockId block) const {
  constexpr std::array<std::string_view, 7> idle_opcodes{"BRA",    "BSYNC",     "NOP", "MEMBAR",
                                                         "ERRBAR", "CGAERRBAR", "EXIT"};
  constexpr int max_blocks = 4;
  for (int step = 0; step < max_blocks && !graph_[block].is_conditional; ++step) {
    const Block& own = graph_[block];
    for (std::uint32_t i = own.first; i <= own.last; ++i) {
      if (!std::ranges::contains(idle_opcodes, Instruction(code_.sass[i]).opcode())) return false;
    }
    if (own.successors.empty()) return own.ending == Flow::exit;
    block = own.successors.front();
  }
  return false;
}

}  // namespace lanescope::threads
