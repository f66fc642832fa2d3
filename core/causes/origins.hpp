#pragma once

#include "core/causes/idle_flow.hpp"

namespace lanescope {

// Replaces the stand-in origins of an IdleFlow by the splits behind them.
class Origins {
 public:
  Origins(const CountedGraph& counted, const IdleFlow& flow);

  // Shares that add up to 1, of splits, the launch and unknown origins. Empty if none of these is behind the mix.
  Mix resolve(const Mix& mix, int depth = 0);

 private:
  [[nodiscard]] Mix from_callers(BlockId function) const;
  [[nodiscard]] Mix from_earlier_trips(BlockId header) const;
  [[nodiscard]] Mix from_callee(BlockId call) const;
  [[nodiscard]] Mix split_of(BlockId block) const;
  const Mix& shares_of(Origin origin, int depth);

  const CountedGraph& counted_;
  const FlowGraph& graph_;
  const IdleFlow& flow_;
  // By function. Calls through a register, and the returns of what they may call, are under `no_block`.
  std::map<BlockId, std::vector<BlockId>> calls_;
  std::map<BlockId, std::vector<BlockId>> returns_;
  std::set<BlockId> called_indirectly_;
  std::map<Origin, Mix> shares_;
};

}  // namespace lanescope
