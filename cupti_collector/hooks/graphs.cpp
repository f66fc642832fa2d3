#include "cupti_collector/hooks/graphs.hpp"

#include <utility>

namespace lanescope::collector {
namespace {

bool may_be_changed_by_kernels(CUgraphNode kernel_node) {
  CUkernelNodeAttrValue value{};
  api.cuGraphKernelNodeGetAttribute(kernel_node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE, &value);
  return value.deviceUpdatableKernelNode.deviceUpdatable != 0;
}

}  // namespace

Graph::Graph(CUgraph graph, LoadedKernels& kernels, const ConditionalBodies& bodies)
    : graph_(graph), kernels_(kernels), bodies_(bodies) {
  for (const auto& [parent, node, type, is_conditional] : all_nodes_of(graph, bodies)) {
    if (type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_GRAPH) positions_[node] = launches_.size();
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      launches_.emplace_back(launch_of(node, kernels)).is_conditional = is_conditional;
      is_changed_by_kernels_ = is_changed_by_kernels_ || may_be_changed_by_kernels(node);
    } else if (type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
      batch_->has_unknown_launches = true;
      has_unlisted_kernels_ = has_unlisted_kernels_ || bodies.of(node).empty();
    } else if (type == CU_GRAPH_NODE_TYPE_HOST || type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP ||
               type == CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT) {
      batch_->holds_stream = true;
    }
  }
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

void Graph::offer_to_copies(bool may_change_the_graph) {
  Batch& offered = *batch();
  if (is_changed_by_kernels_ || has_unlisted_kernels_ || offered.launches.size() != launches_.size()) return;
  if (!offered.has_unknown_launches) twin_ = GraphTwin::of(graph_);
  offered.takes_substitute = twin_ != nullptr;
  // A graph with conditional nodes can have only one executable.
  offered.takes_built_in_copies = offered.has_unknown_launches && may_change_the_graph;
}

void Graph::build_copies_in() {
  if (!batch_->takes_substitute) destroy_twin();
  if (batch_->built_in.empty() || built_in_.apply(all_nodes_of(graph_, bodies_), *batch_, batch_->built_in, kernels_))
    return;
  built_in_.undo();
  batch_->built_in.clear();
}

void Graph::after_instantiation(CUgraphExec executable) {
  built_in_.undo();
  if (twin_ != nullptr &&
      (executable == nullptr || !add_transfers_of_constants() || !twin_->instantiate_like(executable)))
    destroy_twin();
}

CUgraphExec Graph::executable_for(const Substitutes& substitutes, CUstream stream) {
  if (twin_ == nullptr) return nullptr;
  const auto substitute = [&](CUgraph draft) {
    const auto lacks_transfer = [&](const Launch& launch) {
      return launch.kernel->copy.constants && !with_transfers_.contains(launch.kernel);
    };
    return !batch_->any(lacks_transfer) &&
           NodeSubstitution().apply(all_nodes_of(draft, bodies_), *batch_, in_twin_ = substitutes, kernels_);
  };
  const bool runs_twin =
      !substitutes.empty() && ((!twin_->is_stale() && in_twin_ == substitutes) || twin_->refresh(substitute));
  twin_->before_launch(stream, runs_twin);
  return runs_twin ? twin_->executable() : nullptr;
}

void Graph::after_launch(CUstream stream) {
  if (twin_ != nullptr) twin_->after_launch(stream);
}

void Graph::set_kernel(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& call) {
  if (const auto position = positions_.find(node); position != positions_.end()) {
    Launch& launch = launches_[position->second];
    const Launch before = std::exchange(launch, launch_of(call, kernels_));
    if (launch.kernel != before.kernel) with_transfers_.erase(launch.kernel);
    std::tie(launch.is_conditional, launch.is_cooperative, launch.has_clusters) =
        std::tie(before.is_conditional, before.is_cooperative, before.has_clusters);
  }
  set_other_node(node, [&](CUgraphNode in_graph) { return api.cuGraphKernelNodeSetParams(in_graph, &call); });
  note_change([](GraphTwin& /*twin*/) { return true; });
}

void Graph::set_other_node(CUgraphNode node, const NodeChange& in_graph) {
  if (twin_ != nullptr && !twin_->follow_node(node, in_graph)) note_other_change();
}

void Graph::enable_node(CUgraphNode node, bool enabled) {
  if (const auto position = positions_.find(node); position != positions_.end()) {
    disabled_.erase(position->second);
    if (!enabled) disabled_.insert(position->second);
  }
  note_change([&](GraphTwin& twin) { return twin.enable_node(node, enabled); });
}

void Graph::update(CUgraph graph) {
  take_launches(graph, 0);
  note_change([&](GraphTwin& twin) { return twin.follow_graph(graph) && add_transfers_of_constants(); });
}

void Graph::update_child(CUgraphNode child, CUgraph graph) {
  take_launches(graph, positions_.contains(child) ? positions_[child] : 0);
  note_other_change();
}

void Graph::note_other_change() {
  note_change([](GraphTwin& /*twin*/) { return false; });
}

void Graph::destroy_twin() {
  if (twin_ != nullptr) std::exchange(twin_, nullptr)->destroy();
  batch_->takes_substitute = false;
}

// An earlier node may write the __constant__ variables that a kernel reads, and a copy has its own.
bool Graph::add_transfers_of_constants() {
  with_transfers_.clear();
  return std::ranges::all_of(all_nodes_of(twin_->clone(), bodies_), [&](const GraphNode& node) {
    const KernelPointer kernel =
        node.type == CU_GRAPH_NODE_TYPE_KERNEL ? launch_of(node.handle, kernels_).kernel : nullptr;
    if (kernel == nullptr || !kernel->copy.constants) return true;
    with_transfers_.insert(kernel);
    return add_transfer_before(node, *kernel->copy.constants);
  });
}

// The graph has the same topology, and the nodes keep their first names.
void Graph::take_launches(CUgraph graph, std::size_t first) {
  const Graph newer(graph, kernels_, bodies_);
  for (std::size_t i = 0; i < newer.launches_.size() && first + i < launches_.size(); ++i)
    launches_[first + i] = newer.launches_[i];
}

void Graph::note_change(const std::function<bool(GraphTwin&)>& by_twin) {
  changed_ = true;
  // The change has put originals into some nodes, and nothing tells whether those have run.
  if (!batch_->built_in.empty()) batch()->built_in.clear();
  // The twin stays, as its last launch may still run, and the next launch has to wait for that.
  if (twin_ != nullptr && batch_->takes_substitute) batch_->takes_substitute = by_twin(*twin_);
}

}  // namespace lanescope::collector
