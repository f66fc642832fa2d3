// The nodes of a graph, as the driver shows them.
#pragma once

#include <functional>

#include "cupti_collector/driver/loaded_kernels.hpp"
#include "cupti_collector/hooks/handles.hpp"
#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// The driver shows the bodies of a conditional node only when the node is made.
using ConditionalBodies = ByHandle<CUgraphNode, std::vector<CUgraph>>;
// Before these are destroyed, as the driver may give their handles to others.
void forget_node(CUgraphNode node, ConditionalBodies& bodies);
void forget_nodes_of(CUgraph graph, ConditionalBodies& bodies);

struct GraphNode {
  CUgraph graph = nullptr;
  CUgraphNode handle = nullptr;
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
  bool is_conditional = false;  // it lies in the body of such a node
};
// Each child graph and body follows its node.
std::vector<GraphNode> all_nodes_of(CUgraph graph, const ConditionalBodies& bodies);

Launch launch_of(const CUDA_KERNEL_NODE_PARAMS& call, LoadedKernels& kernels);
Launch launch_of(CUgraphNode kernel_node, LoadedKernels& kernels);

// Adds a node that does it just before this one. The context is current.
bool add_transfer_before(const GraphNode& node, const Transfer& transfer);

// Puts substitutes into the kernel nodes of a graph, and can take them out again.
class NodeSubstitution {
 public:
  // Each node gets the substitute of the batch's launch that is like it. False if the driver refuses one.
  bool apply(std::span<const GraphNode> nodes, const Batch& batch, const Substitutes& substitutes,
             LoadedKernels& kernels);
  void undo();

 private:
  struct Original {
    CUgraphNode node;
    CUDA_KERNEL_NODE_PARAMS call;
    std::vector<std::vector<std::byte>> arguments;
  };

  bool substitute(CUgraphNode node, const LoadedKernel& kernel, const Substitute& substitute);

  std::vector<Original> originals_;
};

}  // namespace lanescope::collector
