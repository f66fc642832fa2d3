#pragma once

#include <set>

#include "cupti_collector/driver/loaded_kernels.hpp"

namespace lanescope::collector {

// The kernels that one launch of a graph starts. No callback comes for them, so they are read when it is instantiated.
// Like the graph itself, it is for one thread at a time.
class Graph {
 public:
  Graph(CUgraph graph, LoadedKernels& kernels);

  BatchPointer batch();
  void set_node(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& call, LoadedKernels& kernels);
  void enable_node(CUgraphNode node, bool enabled);
  // All nodes, or those of a child graph.
  void update(CUgraphNode child, CUgraph graph, LoadedKernels& kernels);

 private:
  void add_nodes(CUgraph graph, LoadedKernels& kernels);

  std::vector<Launch> launches_;
  std::map<CUgraphNode, std::size_t> positions_;
  std::set<std::size_t> disabled_;
  BatchPointer batch_ = std::make_shared<Batch>(Batch{.is_graph = true});
  bool changed_ = false;
};

}  // namespace lanescope::collector
