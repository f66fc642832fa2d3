// The driver calls with which the collector reads graphs and makes their twins. A graph has only kernel nodes.
#include "tests/stand_in/machine.hpp"

using namespace stand_in;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  *count = graph->nodes.size();
  for (std::size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = &graph->nodes[i];
  return CUDA_SUCCESS;
}
CUresult cuGraphNodeGetType(CUgraphNode /*node*/, CUgraphNodeType* type) {
  return *type = CU_GRAPH_NODE_TYPE_KERNEL, CUDA_SUCCESS;
}
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* call) {
  static std::array<void*, 8> arguments{};
  *call = node->call;
  return call->kernelParams = arguments.data(), CUDA_SUCCESS;
}
CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* call) {
  return *node = node_for(*call), CUDA_SUCCESS;
}
CUresult cuGraphClone(CUgraph* clone, CUgraph graph) { return *clone = new CUgraph_st(*graph), CUDA_SUCCESS; }
CUresult cuGraphExecGetFlags(CUgraphExec /*executable*/, cuuint64_t* flags) { return *flags = 0, CUDA_SUCCESS; }
CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo* /*result*/) {
  return executable->nodes = graph->nodes, CUDA_SUCCESS;
}

#define REFUSED(call, ...) \
  CUresult call(__VA_ARGS__) { return CUDA_ERROR_INVALID_VALUE; }
REFUSED(cuGraphAddMemcpyNode, CUgraphNode*, CUgraph, const CUgraphNode*, std::size_t, const CUDA_MEMCPY3D*, CUcontext)
extern "C" REFUSED(cuGraphAddDependencies_v2, CUgraph, const CUgraphNode*, const CUgraphNode*, const CUgraphEdgeData*,
                   std::size_t) extern "C" REFUSED(cuGraphNodeGetDependencies_v2, CUgraphNode, CUgraphNode*,
                                                   CUgraphEdgeData*, std::size_t*)
    REFUSED(cuGraphChildGraphNodeGetGraph, CUgraphNode, CUgraph*)
        REFUSED(cuGraphEventRecordNodeSetEvent, CUgraphNode, CUevent)
            REFUSED(cuGraphEventWaitNodeSetEvent, CUgraphNode, CUevent)
                REFUSED(cuGraphHostNodeSetParams, CUgraphNode, const CUDA_HOST_NODE_PARAMS*)
                    REFUSED(cuGraphKernelNodeGetAttribute, CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue*)
                        REFUSED(cuGraphMemcpyNodeSetParams, CUgraphNode, const CUDA_MEMCPY3D*)
                            REFUSED(cuGraphMemsetNodeSetParams, CUgraphNode, const CUDA_MEMSET_NODE_PARAMS*)
                                REFUSED(cuGraphNodeFindInClone, CUgraphNode*, CUgraphNode, CUgraph)
                                    REFUSED(cuGraphNodeSetEnabled, CUgraphExec, CUgraphNode, unsigned)
                                        REFUSED(cuGraphNodeSetParams, CUgraphNode, CUgraphNodeParams*)
#undef REFUSED
    // NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
