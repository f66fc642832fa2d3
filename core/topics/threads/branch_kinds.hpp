#pragma once

#include <set>

#include "core/topics/threads/counted_graph.hpp"
#include "core/topics/threads/topic.hpp"

namespace lanescope::threads {

// Says what in the source a divergent branch stands for.
class BranchKinds {
 public:
  struct Blame {
    const CauseKind* kind;
    std::uint32_t instruction;  // the branch itself, or the test of the loop that it belongs to
  };

  BranchKinds(const Code& code, const CountedGraph& counted);

  [[nodiscard]] Blame blame_for(BlockId divergent) const;

 private:
  [[nodiscard]] bool guards_loop_on_its_line(BlockId divergent) const;
  [[nodiscard]] BlockId loop_test_skipped_by(BlockId divergent) const;
  [[nodiscard]] bool only_ends(BlockId block) const;

  const Code& code_;
  const FlowGraph& graph_;
  std::map<std::int32_t, std::set<BlockId>> loops_by_location_;  // where each has a test
  std::map<BlockId, BlockId> first_divergent_test_;              // by loop
};

}  // namespace lanescope::threads
