#pragma once

#include <set>

#include "core/causes/causes.hpp"
#include "core/causes/counted_graph.hpp"

namespace lanescope {

// Says what in the source a jump that splits warps stands for.
class SplitKinds {
 public:
  struct Blame {
    CauseKind kind;
    std::uint32_t instruction;  // the jump itself, or the test of the loop that it belongs to
  };

  SplitKinds(const Code& code, const CountedGraph& counted);

  [[nodiscard]] Blame blame_for(BlockId split) const;

 private:
  [[nodiscard]] bool guards_loop_on_its_line(BlockId split) const;
  [[nodiscard]] BlockId loop_test_skipped_by(BlockId split) const;
  [[nodiscard]] bool only_ends(BlockId block) const;

  const Code& code_;
  const CountedGraph& counted_;
  const FlowGraph& graph_;
  std::map<std::int32_t, std::set<BlockId>> loops_by_location_;  // where each has a test
  std::map<BlockId, BlockId> first_splitting_test_;              // by loop
};

}  // namespace lanescope
