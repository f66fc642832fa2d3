#include "cupti_collector/hooks/graph_nodes.hpp"

#include <ranges>

#include "cupti_collector/hooks/arguments.hpp"

namespace lanescope::collector {
namespace {

std::vector<CUgraphNode> nodes_of(CUgraph graph) {
  std::size_t count = 0;
  api.cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) api.cuGraphGetNodes(graph, nodes.data(), &count);
  return nodes;
}

void add_nodes(CUgraph graph, const ConditionalBodies& bodies, bool is_conditional, std::vector<GraphNode>& all) {
  for (CUgraphNode handle : nodes_of(graph)) {
    GraphNode node{.graph = graph, .handle = handle, .is_conditional = is_conditional};
    api.cuGraphNodeGetType(handle, &node.type);
    all.push_back(node);
    if (CUgraph child = nullptr; node.type == CU_GRAPH_NODE_TYPE_GRAPH) {
      api.cuGraphChildGraphNodeGetGraph(handle, &child);
      add_nodes(child, bodies, is_conditional, all);
    } else if (node.type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
      for (CUgraph body : bodies.of(handle)) add_nodes(body, bodies, true, all);
    }
  }
}

CUDA_KERNEL_NODE_PARAMS call_of(CUgraphNode node) {
  CUDA_KERNEL_NODE_PARAMS call{};
  api.cuGraphKernelNodeGetParams(node, &call);
  return call;
}

}  // namespace

void forget_node(CUgraphNode node, ConditionalBodies& bodies) {
  for (CUgraph body : bodies.of(node)) forget_nodes_of(body, bodies);
  bodies.forget(node);
}

void forget_nodes_of(CUgraph graph, ConditionalBodies& bodies) {
  for (CUgraphNode node : nodes_of(graph)) forget_node(node, bodies);
}

std::vector<GraphNode> all_nodes_of(CUgraph graph, const ConditionalBodies& bodies) {
  std::vector<GraphNode> all;
  add_nodes(graph, bodies, false, all);
  return all;
}

Launch launch_of(const CUDA_KERNEL_NODE_PARAMS& call, LoadedKernels& kernels) {
  return {kernels.find(call.func != nullptr ? call.func : reinterpret_cast<CUfunction>(call.kern)),
          {call.gridDimX, call.gridDimY, call.gridDimZ},
          {call.blockDimX, call.blockDimY, call.blockDimZ},
          call.sharedMemBytes};
}

Launch launch_of(CUgraphNode kernel_node, LoadedKernels& kernels) {
  Launch launch = launch_of(call_of(kernel_node), kernels);
  CUkernelNodeAttrValue value{};
  api.cuGraphKernelNodeGetAttribute(kernel_node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value);
  launch.is_cooperative = value.cooperative != 0;
  value = {};
  api.cuGraphKernelNodeGetAttribute(kernel_node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &value);
  int required = 0;  // by __cluster_dims__
  if (launch.kernel != nullptr) {
    api.cuFuncGetAttribute(&required, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                           static_cast<CUfunction>(launch.kernel->function));
  }
  launch.has_clusters = required > 0 || value.clusterDim.x * value.clusterDim.y * value.clusterDim.z > 1;
  return launch;
}

bool add_transfer_before(const GraphNode& node, const Transfer& transfer) {
  std::size_t count = 0;
  api.dependencies_of(node.handle, nullptr, nullptr, &count);
  std::vector<CUgraphNode> earlier(count);
  std::vector<CUgraphEdgeData> edges(count);
  const CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = transfer.from,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = transfer.to,
                           .WidthInBytes = transfer.bytes,
                           .Height = 1,
                           .Depth = 1};
  CUcontext context = nullptr;
  CUgraphNode added = nullptr;
  return (count == 0 || api.dependencies_of(node.handle, earlier.data(), edges.data(), &count) == CUDA_SUCCESS) &&
         api.cuCtxGetCurrent(&context) == CUDA_SUCCESS &&
         api.cuGraphAddMemcpyNode(&added, node.graph, earlier.data(), count, &copy, context) == CUDA_SUCCESS &&
         api.add_dependencies(node.graph, &added, &node.handle, nullptr, 1) == CUDA_SUCCESS;
}

bool NodeSubstitution::apply(std::span<const GraphNode> nodes, const Batch& batch, const Substitutes& substitutes,
                             LoadedKernels& kernels) {
  const auto key_of = [](const Launch& launch) { return std::tuple(launch.kernel.get(), launch.grid, launch.block); };
  std::map<decltype(key_of({})), const Substitute*> by_launch;
  for (const auto [launch, each] : std::views::zip(batch.launches, substitutes)) by_launch[key_of(launch)] = each.get();
  return std::ranges::all_of(nodes, [&](const GraphNode& node) {
    if (node.type != CU_GRAPH_NODE_TYPE_KERNEL) return true;
    const Launch launch = launch_of(call_of(node.handle), kernels);
    const Substitute* found = by_launch[key_of(launch)];
    return found == nullptr || substitute(node.handle, *launch.kernel, *found);
  });
}

void NodeSubstitution::undo() {
  for (auto& [node, call, arguments] : std::exchange(originals_, {})) {
    std::vector<void*> pointers(arguments.size());
    std::ranges::transform(arguments, pointers.begin(), [](std::vector<std::byte>& bytes) { return bytes.data(); });
    call.kernelParams = pointers.data();
    call.extra = nullptr;
    api.cuGraphKernelNodeSetParams(node, &call);
  }
}

bool NodeSubstitution::substitute(CUgraphNode node, const LoadedKernel& kernel, const Substitute& substitute) {
  CUDA_KERNEL_NODE_PARAMS call = call_of(node);
  Original original{node, call};
  const CallSite site{&call.func, &call.kernelParams, &call.extra};
  SubstituteArguments arguments;
  if (!site.takes_substitute() || !arguments.put_into(site, substitute)) return false;
  // The arguments lie in the node's own memory, which setting it frees.
  for (const auto [i, size] : std::views::enumerate(kernel.parameter_sizes)) {
    const auto* bytes = static_cast<const std::byte*>(call.kernelParams[i]);
    call.kernelParams[i] = original.arguments.emplace_back(bytes, bytes + size).data();
  }
  call.kern = nullptr;
  call.ctx = nullptr;
  if (api.cuGraphKernelNodeSetParams(node, &call) != CUDA_SUCCESS) return false;
  originals_.push_back(std::move(original));
  return true;
}

}  // namespace lanescope::collector
