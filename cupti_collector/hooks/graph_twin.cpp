#include "cupti_collector/hooks/graph_twin.hpp"

#include <utility>

namespace lanescope::collector {

std::unique_ptr<GraphTwin> GraphTwin::of(CUgraph graph) {
  auto twin = std::make_unique<GraphTwin>();
  if (api.cuGraphClone(&twin->first_, graph) != CUDA_SUCCESS) return nullptr;
  twin->latest_ = twin->first_;
  return twin;
}

bool GraphTwin::instantiate_like(CUgraphExec original) {
  cuuint64_t flags = 0;
  return api.cuGraphExecGetFlags(original, &flags) == CUDA_SUCCESS &&
         api.cuGraphInstantiateWithFlags(&executable_, first_, flags & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY) ==
             CUDA_SUCCESS &&
         api.cuEventCreate(&last_launch_, CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS;
}

bool GraphTwin::follow_graph(CUgraph newer) {
  CUgraph clone = nullptr;
  if (api.cuGraphClone(&clone, newer) != CUDA_SUCCESS) return false;
  if (CUgraph older = std::exchange(latest_, clone); older != first_) api.cuGraphDestroy(older);
  return is_stale_ = true;
}

bool GraphTwin::follow_node(CUgraphNode node, const std::function<CUresult(CUgraphNode)>& change) {
  CUgraphNode in_clone = nullptr;
  is_stale_ = true;
  return api.cuGraphNodeFindInClone(&in_clone, node, latest_) == CUDA_SUCCESS && change(in_clone) == CUDA_SUCCESS;
}

bool GraphTwin::enable_node(CUgraphNode node, bool enabled) {
  CUgraphNode in_clone = nullptr;
  return api.cuGraphNodeFindInClone(&in_clone, node, first_) == CUDA_SUCCESS &&
         api.cuGraphNodeSetEnabled(executable_, in_clone, enabled ? 1 : 0) == CUDA_SUCCESS;
}

bool GraphTwin::refresh(const std::function<bool(CUgraph)>& change) {
  CUgraph draft = nullptr;
  if (api.cuGraphClone(&draft, latest_) != CUDA_SUCCESS) return false;
  CUgraphExecUpdateResultInfo result{};
  is_stale_ = !change(draft) || api.cuGraphExecUpdate(executable_, draft, &result) != CUDA_SUCCESS;
  api.cuGraphDestroy(draft);
  return !is_stale_;
}

void GraphTwin::before_launch(CUstream stream, bool of_twin) {
  if (std::exchange(was_twin_last_, of_twin) != of_twin) api.cuStreamWaitEvent(stream, last_launch_, 0);
}

void GraphTwin::after_launch(CUstream stream) { api.cuEventRecord(last_launch_, stream); }

void GraphTwin::destroy() {
  if (last_launch_ != nullptr) api.cuEventDestroy(last_launch_);
  if (executable_ != nullptr) api.cuGraphExecDestroy(executable_);
  if (latest_ != first_) api.cuGraphDestroy(latest_);
  api.cuGraphDestroy(first_);
}

}  // namespace lanescope::collector
