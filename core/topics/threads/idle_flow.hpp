#pragma once

#include <set>

#include "core/topics/threads/counted_graph.hpp"
#include "core/topics/threads/idle_threads.hpp"

namespace lanescope::threads {

// Follows idle threads through a kernel in one pass. A block inherits the idle threads of what comes before it; more
// than that are due to the divergent branch that leads to it, and fewer have reconverged. What a loop carries from one
// iteration to the next, and what crosses a call, gets a stand-in origin, which `Origins` resolves afterwards.
class IdleFlow {
 public:
  // A block's executions are those of `above` again, but for the threads that left by `departures`.
  struct Reunion {
    BlockId above = no_block;
    IdleThreads departures;
  };

  explicit IdleFlow(const CountedGraph& counted);

  [[nodiscard]] const Reunion& reunion_at(BlockId block) const { return reunions_[block]; }
  [[nodiscard]] const IdleThreads& at(BlockId block) const { return idle_[block]; }
  [[nodiscard]] IdleThreads along(BlockId from, Executions executions) const;
  // Those that were taken for reconverged somewhere without proof.
  [[nodiscard]] const std::set<Origin>& dropped() const { return dropped_; }

 private:
  IdleThreads idle_threads_of(BlockId block);
  [[nodiscard]] BlockId last_time_together(BlockId block) const;
  std::optional<IdleThreads> departures_between(BlockId above, BlockId block);
  [[nodiscard]] IdleThreads arriving_at(BlockId block) const;
  void fit_merged(IdleThreads& idle, BlockId block);
  void release(IdleThreads& idle, BlockId block);
  void drop_if(IdleThreads& idle, double at_most);

  const CountedGraph& counted_;
  const FlowGraph& graph_;
  std::vector<IdleThreads> idle_;
  std::vector<Reunion> reunions_;
  std::set<Origin> dropped_;
  std::vector<BlockId> reaches_;  // for `departures_between`: the block that each was last found to lead to
};

}  // namespace lanescope::threads
