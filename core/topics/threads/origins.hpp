#pragma once

#include <span>

#include "core/topics/threads/idle_flow.hpp"

namespace lanescope::threads {

// Replaces the stand-in origins of an IdleFlow by the divergent branches behind them.
class Origins {
 public:
  Origins(const CountedGraph& counted, const IdleFlow& flow);

  // Shares that add up to 1, of divergent branches, the launch and unknown origins. Empty if none of these is behind
  // them.
  IdleThreads resolve(const IdleThreads& idle, int depth = 0);
  // Those that ran, and name it.
  [[nodiscard]] std::span<const BlockId> calls_of(BlockId function) const;

 private:
  [[nodiscard]] IdleThreads from_callers(BlockId function) const;
  [[nodiscard]] IdleThreads from_earlier_iterations(BlockId header) const;
  [[nodiscard]] IdleThreads from_callee(BlockId call) const;
  [[nodiscard]] IdleThreads divergence_at(BlockId block) const;
  const IdleThreads& shares_of(Origin origin, int depth);

  const CountedGraph& counted_;
  const FlowGraph& graph_;
  const IdleFlow& flow_;
  // By function. Calls through a register, and the returns of what they may call, are under `no_block`.
  std::map<BlockId, std::vector<BlockId>> calls_;
  std::map<BlockId, std::vector<BlockId>> returns_;
  std::set<BlockId> called_indirectly_;
  std::map<Origin, IdleThreads> shares_;
};

}  // namespace lanescope::threads
