#pragma once

#include "core/sass/flow_graph.hpp"

namespace lanescope::threads {

// How many warps and threads went through a basic block, or along an edge.
struct Executions {
  double warps = 0;
  double threads = 0;

  [[nodiscard]] double idle() const { return warp_size - threads / warps; }  // in one execution, on average
  bool operator==(const Executions&) const = default;
};

// A kernel's flow graph with its counts, summed over block shapes. All instructions of a block have the same.
class CountedGraph {
  Columns sums_;  // before the graph, which is cut by them

 public:
  explicit CountedGraph(const Kernel& kernel);

  [[nodiscard]] Executions through(BlockId block) const;
  [[nodiscard]] bool ran(BlockId block) const { return through(block).warps > 0; }
  [[nodiscard]] std::uint64_t inactive_on(std::uint32_t instruction) const;
  // Exact where the counts of the blocks around it allow.
  [[nodiscard]] Executions along(BlockId from, BlockId to) const;
  // How often its last instruction diverged. None if that was not counted, as for an exit.
  [[nodiscard]] std::optional<double> divergences_at(BlockId block) const;
  // Whether threads that ran it went on in more than one way.
  [[nodiscard]] bool forks(BlockId block) const;

  const FlowGraph graph;

 private:
  using Edge = std::pair<BlockId, BlockId>;

  [[nodiscard]] std::size_t index_of(Edge edge) const;
  bool solve_around(BlockId block, std::vector<Edge>& edges);
  bool solve(const std::vector<Edge>& edges, Executions sum);
  [[nodiscard]] Executions estimate(BlockId from, BlockId to) const;

  std::vector<std::size_t> first_edge_;
  std::vector<std::optional<Executions>> edges_;
  std::vector<std::uint32_t> successors_taken_;
};

}  // namespace lanescope::threads
