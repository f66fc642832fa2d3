#pragma once

#include <set>

#include "cupti_collector/hooks/graph_nodes.hpp"
#include "cupti_collector/hooks/graph_twin.hpp"

namespace lanescope::collector {

// One of the program's executable graphs. No callback comes for its kernels, so they are read when it is instantiated.
// Like the graph itself, it is for one thread at a time.
class Graph {
 public:
  using NodeChange = std::function<CUresult(CUgraphNode)>;

  Graph(CUgraph graph, LoadedKernels& kernels, const ConditionalBodies& bodies);

  // The kernels that one launch starts.
  BatchPointer batch();
  [[nodiscard]] bool is_of(const LoadedKernels& kernels) const { return &kernels == &kernels_; }
  // As in a copy of a conditional node.
  [[nodiscard]] bool has_unlisted_kernels() const { return has_unlisted_kernels_; }

  // These go around the program's instantiation, in this order. The first says in the batch how copies could run.
  void offer_to_copies(bool may_change_the_graph);
  void build_copies_in();
  void after_instantiation(CUgraphExec executable);  // null if it has failed

  // Before a launch: what to launch in its place, if anything.
  CUgraphExec executable_for(const Substitutes& substitutes, CUstream stream);
  void after_launch(CUstream stream);

  // The program has changed the executable. `in_graph` would make the same change to a node of a graph.
  void set_kernel(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& call);
  void set_other_node(CUgraphNode node, const NodeChange& in_graph);
  void enable_node(CUgraphNode node, bool enabled);
  void update(CUgraph graph);
  void update_child(CUgraphNode child, CUgraph graph);
  // In a way that copies cannot follow.
  void note_other_change();

  void destroy_twin();

 private:
  bool add_transfers_of_constants();
  void take_launches(CUgraph graph, std::size_t first);
  // `by_twin` is false if the twin cannot follow.
  void note_change(const std::function<bool(GraphTwin&)>& by_twin);

  CUgraph graph_;  // only until it has been instantiated
  LoadedKernels& kernels_;
  const ConditionalBodies& bodies_;
  std::vector<Launch> launches_;
  std::map<CUgraphNode, std::size_t> positions_;
  std::set<std::size_t> disabled_;
  BatchPointer batch_ = std::make_shared<Batch>(Batch{.is_graph = true});
  bool changed_ = true;
  bool has_unlisted_kernels_ = false;
  bool is_changed_by_kernels_ = false;

  std::unique_ptr<GraphTwin> twin_;
  Substitutes in_twin_;
  std::set<KernelPointer> with_transfers_;  // the twin copies their constants before each of their nodes
  NodeSubstitution built_in_;
};

}  // namespace lanescope::collector
