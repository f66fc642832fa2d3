#include "cupti_collector/hooks/graphs.hpp"

#include <utility>

namespace lanescope::collector {
namespace {

Launch launch_of(const CUDA_KERNEL_NODE_PARAMS& call, LoadedKernels& kernels) {
  return {kernels.find(call.func != nullptr ? call.func : reinterpret_cast<CUfunction>(call.kern)),
          {call.gridDimX, call.gridDimY, call.gridDimZ},
          {call.blockDimX, call.blockDimY, call.blockDimZ},
          call.sharedMemBytes};
}

std::vector<CUgraphNode> nodes_of(CUgraph graph) {
  std::size_t count = 0;
  api.cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) api.cuGraphGetNodes(graph, nodes.data(), &count);
  return nodes;
}

}  // namespace

void forget_node(CUgraphNode node, ConditionalBodies& bodies) {
  for (CUgraph body : bodies.of(node)) forget_nodes_of(body, bodies);
  bodies.forget(node);
}

void forget_nodes_of(CUgraph graph, ConditionalBodies& bodies) {
  for (CUgraphNode node : nodes_of(graph)) forget_node(node, bodies);
}

Graph::Graph(CUgraph graph, LoadedKernels& kernels, const ConditionalBodies& bodies) : bodies_(bodies) {
  add_nodes(graph, kernels, false);
}

// A replay that is still running keeps the batch that it was launched with.
BatchPointer Graph::batch() {
  if (!std::exchange(changed_, false)) return batch_;
  batch_ = std::make_shared<Batch>(*batch_);
  batch_->launches.clear();
  for (std::size_t i = 0; i < launches_.size(); ++i) {
    if (launches_[i].kernel == nullptr) {
      batch_->has_unknown_launches = true;
    } else if (!disabled_.contains(i)) {
      batch_->launches.push_back(launches_[i]);
    }
  }
  return batch_;
}

void Graph::set_node(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& call, LoadedKernels& kernels) {
  if (!positions_.contains(node)) return;
  launches_[positions_[node]] = launch_of(call, kernels);
  changed_ = true;
}

void Graph::enable_node(CUgraphNode node, bool enabled) {
  if (!positions_.contains(node)) return;
  disabled_.erase(positions_[node]);
  if (!enabled) disabled_.insert(positions_[node]);
  changed_ = true;
}

// The graph has the same topology, and the nodes keep their first names.
void Graph::update(CUgraphNode child, CUgraph graph, LoadedKernels& kernels) {
  const Graph newer(graph, kernels, bodies_);
  const std::size_t first = positions_.contains(child) ? positions_[child] : 0;
  for (std::size_t i = 0; i < newer.launches_.size() && first + i < launches_.size(); ++i)
    launches_[first + i] = newer.launches_[i];
  changed_ = true;
}

void Graph::add_nodes(CUgraph graph, LoadedKernels& kernels, bool is_conditional) {
  for (CUgraphNode node : nodes_of(graph)) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    api.cuGraphNodeGetType(node, &type);
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      CUDA_KERNEL_NODE_PARAMS call{};
      api.cuGraphKernelNodeGetParams(node, &call);
      positions_[node] = launches_.size();
      launches_.emplace_back(launch_of(call, kernels)).is_conditional = is_conditional;
    } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      positions_[node] = launches_.size();
      CUgraph child = nullptr;
      api.cuGraphChildGraphNodeGetGraph(node, &child);
      add_nodes(child, kernels, is_conditional);
    } else if (type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
      batch_->has_unknown_launches = true;
      const std::vector<CUgraph> bodies = bodies_.of(node);
      if (bodies.empty()) has_unlisted_kernels_ = true;
      for (CUgraph body : bodies) add_nodes(body, kernels, true);
    } else if (type == CU_GRAPH_NODE_TYPE_HOST || type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP ||
               type == CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT) {
      batch_->holds_stream = true;
    }
  }
}

}  // namespace lanescope::collector
