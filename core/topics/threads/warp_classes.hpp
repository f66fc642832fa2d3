#pragma once

#include "core/topics/threads/matching.hpp"
#include "core/topics/threads/origins.hpp"

namespace lanescope::threads {

// Averages cannot tell that it is the fuller warps that stay in a loop. Histograms can: they put a block's executions
// into classes, by their number of active threads, and this follows the idle threads of each class by itself.
class WarpClasses {
 public:
  WarpClasses(const Kernel& kernel, const CountedGraph& counted, const IdleFlow& flow, Origins& origins);

  // The shares of the real origins in the block's idle threads. Without histograms, they go by the averages.
  [[nodiscard]] IdleThreads shares_at(BlockId block) const;

 private:
  // Executions of `from` that lead to a block, and where the threads went that they lose on the way.
  struct Inflow {
    BlockId from = no_block;
    std::vector<Match> matches;
    IdleThreads departures;
  };

  // A block whose classes are followed.
  struct Followed {
    std::vector<Inflow> inflows;
    std::array<IdleThreads, warp_size> shares;  // by class
  };

  bool read_histograms(const Kernel& kernel);
  std::vector<Inflow> inflows_of(BlockId block);
  [[nodiscard]] std::optional<std::vector<Match>> matches_along(BlockId from, BlockId to) const;
  [[nodiscard]] std::optional<Histogram> histogram_along(BlockId from, BlockId to) const;
  void follow(unsigned active);
  [[nodiscard]] IdleThreads inherited(const Followed& block, unsigned active) const;
  [[nodiscard]] const IdleThreads& shares_in(std::uint32_t rank, unsigned active) const;
  void substitute(IdleThreads& idle, unsigned active, std::uint32_t before_rank) const;

  const CountedGraph& counted_;
  const FlowGraph& graph_;
  const IdleFlow& flow_;
  Origins& origins_;
  std::vector<IdleThreads> by_averages_;
  std::vector<Histogram> histograms_;
  std::map<std::uint32_t, Followed> followed_;  // by rank
};

}  // namespace lanescope::threads
