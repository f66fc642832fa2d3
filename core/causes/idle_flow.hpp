#pragma once

#include <set>

#include "core/causes/counted_graph.hpp"
#include "core/causes/mix.hpp"

namespace lanescope {

// Follows idle threads through a kernel in one pass. A block inherits the idle threads of what comes before it; more
// than that are due to the split that leads to it, and fewer have rejoined. What a loop carries from trip to trip, and
// what crosses a call, gets a stand-in origin, which `Origins` resolves afterwards.
class IdleFlow {
 public:
  explicit IdleFlow(const CountedGraph& counted);

  [[nodiscard]] const Mix& at(BlockId block) const { return mixes_[block]; }
  [[nodiscard]] Mix along(BlockId from, Traffic traffic) const;
  // Those that were taken for rejoined somewhere without proof.
  [[nodiscard]] const std::set<Origin>& dropped() const { return dropped_; }

 private:
  Mix mix_of(BlockId block);
  [[nodiscard]] BlockId last_time_together(BlockId block) const;
  std::optional<Mix> departures_between(BlockId above, BlockId block);
  [[nodiscard]] Mix arriving_at(BlockId block) const;
  void fit_merged(Mix& mix, BlockId block);
  void release(Mix& mix, BlockId block);
  void drop_if(Mix& mix, double at_most);

  const CountedGraph& counted_;
  const FlowGraph& graph_;
  std::vector<Mix> mixes_;
  std::set<Origin> dropped_;
  std::vector<BlockId> reaches_;  // for `departures_between`: the block that each was last found to lead to
};

}  // namespace lanescope
