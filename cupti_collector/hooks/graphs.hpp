#pragma once

#include <set>

#include "cupti_collector/driver/loaded_kernels.hpp"
#include "cupti_collector/hooks/handles.hpp"

namespace lanescope::collector {

// The driver shows the bodies of a conditional node only when the node is made.
using ConditionalBodies = ByHandle<CUgraphNode, std::vector<CUgraph>>;
// Before these are destroyed, as the driver may give their handles to others.
void forget_node(CUgraphNode node, ConditionalBodies& bodies);
void forget_nodes_of(CUgraph graph, ConditionalBodies& bodies);

// The kernels that one launch of a graph starts. No callback comes for them, so they are read when it is instantiated.
// Like the graph itself, it is for one thread at a time.
class Graph {
 public:
  Graph(CUgraph graph, LoadedKernels& kernels, const ConditionalBodies& bodies);

  BatchPointer batch();
  // As in a copy of a conditional node.
  [[nodiscard]] bool has_unlisted_kernels() const { return has_unlisted_kernels_; }
  void set_node(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& call, LoadedKernels& kernels);
  void enable_node(CUgraphNode node, bool enabled);
  // All nodes, or those of a child graph.
  void update(CUgraphNode child, CUgraph graph, LoadedKernels& kernels);

 private:
  void add_nodes(CUgraph graph, LoadedKernels& kernels, bool is_conditional);

  const ConditionalBodies& bodies_;
  std::vector<Launch> launches_;
  std::map<CUgraphNode, std::size_t> positions_;
  std::set<std::size_t> disabled_;
  BatchPointer batch_ = std::make_shared<Batch>(Batch{.is_graph = true});
  bool changed_ = true;
  bool has_unlisted_kernels_ = false;
};

}  // namespace lanescope::collector
