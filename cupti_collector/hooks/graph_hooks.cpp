#include "cupti_collector/hooks/graph_hooks.hpp"

#include <bit>
#include <cstring>

namespace lanescope::collector {
namespace {

// Every variant of these calls starts with the same two parameters.
template <typename Parameters>
void on_instantiate(const Call& call) {
  const auto& graph = call.parameters<Parameters>();
  if (call.data.context == nullptr) return;
  if (call.entering()) {
    cuuint64_t flags = 0;
    if constexpr (requires { graph.flags; }) flags = graph.flags;
    if constexpr (requires { graph.instantiateParams; })
      flags = graph.instantiateParams != nullptr ? graph.instantiateParams->flags : 0;
    return call.carry(call.collector.before_instantiate(call.data.context, graph.hGraph,
                                                        (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0));
  }
  if (auto described = call.carried<Graph>())
    call.collector.after_instantiate(call.succeeded() ? *graph.phGraphExec : nullptr, std::move(described));
}

struct OldInstantiation {
  CUgraphExec* phGraphExec;  // NOLINT(readability-identifier-naming): as in CUPTI's other parameters
  CUgraph hGraph;            // NOLINT(readability-identifier-naming)
};

// Each call that changes an executable has that as its first parameter.
template <typename Parameters>
void after_change(const Call& call, const std::function<void(Graph&, const Parameters&)>& follow) {
  if (!call.changed_something()) return;
  if (const std::shared_ptr<Graph> graph = call.collector.find_graph(call.parameters<CUgraphExec>()))
    follow(*graph, call.parameters<Parameters>());
}

void on_graph_update(const Call& call) {
  after_change<cuGraphExecUpdate_v2_params>(call,
                                            [](Graph& graph, const auto& update) { graph.update(update.hGraph); });
}

void on_kernel_update(const Call& call) {
  after_change<cuGraphExecKernelNodeSetParams_v2_params>(
      call, [](Graph& graph, const auto& update) { graph.set_kernel(update.hNode, *update.nodeParams); });
}

// Its parameters end before the two fields for a context-free kernel.
void on_old_kernel_update(const Call& call) {
  after_change<cuGraphExecKernelNodeSetParams_v2_params>(call, [](Graph& graph, const auto& update) {
    CUDA_KERNEL_NODE_PARAMS kernel{};
    std::memcpy(&kernel, update.nodeParams, sizeof(CUDA_KERNEL_NODE_PARAMS_v1));
    graph.set_kernel(update.hNode, kernel);
  });
}

void on_child_graph_update(const Call& call) {
  after_change<cuGraphExecChildGraphNodeSetParams_params>(
      call, [](Graph& graph, const auto& update) { graph.update_child(update.hNode, update.childGraph); });
}

// `Set` is the call that makes the same change to a graph.
template <typename Parameters, auto Value, auto Set>
void on_node_update(const Call& call) {
  after_change<Parameters>(call, [](Graph& graph, const Parameters& update) {
    graph.set_other_node(update.hNode, [&](CUgraphNode node) { return (api.*Set)(node, update.*Value); });
  });
}

void on_any_node_update(const Call& call) {
  after_change<cuGraphExecNodeSetParams_params>(call, [](Graph& graph, const auto& update) {
    CUgraphNodeParams& node = *update.nodeParams;
    if (node.type == CU_GRAPH_NODE_TYPE_GRAPH) return graph.update_child(update.hNode, node.graph.graph);
    if (node.type == CU_GRAPH_NODE_TYPE_KERNEL)  // two names for one layout
      return graph.set_kernel(update.hNode, std::bit_cast<CUDA_KERNEL_NODE_PARAMS>(node.kernel));
    graph.set_other_node(update.hNode, [&](CUgraphNode in_graph) { return api.cuGraphNodeSetParams(in_graph, &node); });
  });
}

void on_node_enable(const Call& call) {
  after_change<cuGraphNodeSetEnabled_params>(
      call, [](Graph& graph, const auto& update) { graph.enable_node(update.hNode, update.isEnabled != 0); });
}

void on_other_update(const Call& call) {
  after_change<CUgraphExec>(call, [](Graph& graph, CUgraphExec /*executable*/) { graph.note_other_change(); });
}

void on_node_read(const Call& call) { call.collector.has_read_a_node = true; }

void on_executable_destroy(const Call& call) {
  if (call.entering()) call.collector.forget_graph(call.parameters<cuGraphExecDestroy_params>().hGraphExec);
}

void on_graph_destroy(const Call& call) {
  if (call.entering())
    forget_nodes_of(call.parameters<cuGraphDestroy_params>().hGraph, call.collector.conditional_bodies);
}

void on_node_destroy(const Call& call) {
  if (call.entering())
    forget_node(call.parameters<cuGraphDestroyNode_params>().hNode, call.collector.conditional_bodies);
}

}  // namespace

Handler graph_handler_for(std::string_view call) {
  using Copy = cuGraphExecMemcpyNodeSetParams_params;
  using Fill = cuGraphExecMemsetNodeSetParams_params;
  using Host = cuGraphExecHostNodeSetParams_params;
  using Record = cuGraphExecEventRecordNodeSetEvent_params;
  using Wait = cuGraphExecEventWaitNodeSetEvent_params;
  static const std::map<std::string_view, Handler> handlers{
      {"cuGraphInstantiate", on_instantiate<OldInstantiation>},
      {"cuGraphInstantiateWithFlags", on_instantiate<cuGraphInstantiateWithFlags_params>},
      {"cuGraphInstantiateWithParams", on_instantiate<cuGraphInstantiateWithParams_params>},
      {"cuGraphExecUpdate", on_graph_update},
      {"cuGraphExecKernelNodeSetParams", on_kernel_update},
      {"cuGraphExecChildGraphNodeSetParams", on_child_graph_update},
      {"cuGraphExecMemcpyNodeSetParams", on_node_update<Copy, &Copy::copyParams, &Imports::cuGraphMemcpyNodeSetParams>},
      {"cuGraphExecMemsetNodeSetParams",
       on_node_update<Fill, &Fill::memsetParams, &Imports::cuGraphMemsetNodeSetParams>},
      {"cuGraphExecHostNodeSetParams", on_node_update<Host, &Host::nodeParams, &Imports::cuGraphHostNodeSetParams>},
      {"cuGraphExecEventRecordNodeSetEvent",
       on_node_update<Record, &Record::event, &Imports::cuGraphEventRecordNodeSetEvent>},
      {"cuGraphExecEventWaitNodeSetEvent", on_node_update<Wait, &Wait::event, &Imports::cuGraphEventWaitNodeSetEvent>},
      {"cuGraphExecNodeSetParams", on_any_node_update},
      {"cuGraphNodeSetEnabled", on_node_enable},
      {"cuGraphKernelNodeGetParams", on_node_read},
      {"cuGraphNodeGetParams", on_node_read},
      {"cuGraphExecDestroy", on_executable_destroy},
      {"cuGraphDestroy", on_graph_destroy},
      {"cuGraphDestroyNode", on_node_destroy},
  };
  if (!call.starts_with("cuGraph")) return nullptr;
  if (call == "cuGraphExecKernelNodeSetParams") return on_old_kernel_update;
  if (const auto known = handlers.find(call.substr(0, call.find('_'))); known != handlers.end()) return known->second;
  // A change that we do not know, perhaps of a later driver, must not go past the twin.
  return call.starts_with("cuGraphExec") && !call.starts_with("cuGraphExecGet") ? on_other_update : nullptr;
}

}  // namespace lanescope::collector
