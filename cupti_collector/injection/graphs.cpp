#include "cupti_collector/injection/graphs.hpp"

namespace lanescope::collector {
namespace {

void add_kernel_node(CUgraphNode node, Context& context, GraphLaunches& found) {
  CUDA_KERNEL_NODE_PARAMS call{};
  api.cuGraphKernelNodeGetParams(node, &call);
  if (KernelPointer kernel =
          context.kernel(call.func != nullptr ? call.func : reinterpret_cast<CUfunction>(call.kern))) {
    found.launches.push_back({std::move(kernel),
                              {call.gridDimX, call.gridDimY, call.gridDimZ},
                              {call.blockDimX, call.blockDimY, call.blockDimZ},
                              call.sharedMemBytes});
  } else {
    found.has_unknown_launches = true;
  }
}

void add_nodes(CUgraph graph, Context& context, GraphLaunches& found) {
  std::size_t count = 0;
  api.cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  api.cuGraphGetNodes(graph, nodes.data(), &count);

  for (CUgraphNode node : nodes) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    api.cuGraphNodeGetType(node, &type);
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      add_kernel_node(node, context, found);
    } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      CUgraph child = nullptr;
      api.cuGraphChildGraphNodeGetGraph(node, &child);
      add_nodes(child, context, found);
    } else if (type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
      found.has_unknown_launches = true;
    }
  }
}

}  // namespace

GraphLaunches launches_of(CUgraph graph, Context& context) {
  GraphLaunches found;
  add_nodes(graph, context, found);
  return found;
}

}  // namespace lanescope::collector
