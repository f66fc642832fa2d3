// Graphs of many kinds, each replayed often enough to run both counted and unpatched. Each prints one line of results.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>
#include <functional>

__constant__ int scale;

extern "C" __global__ void add(int* sum, int amount) { atomicAdd(sum, amount); }
extern "C" __global__ void add_from(int* sum, const int* amount) { atomicAdd(sum, *amount); }
extern "C" __global__ void add_scaled(int* sum) { atomicAdd(sum, scale); }
extern "C" __global__ void add_cluster_size(int* sum) {
  atomicAdd(sum, cooperative_groups::this_cluster().num_blocks());
}
extern "C" __global__ void add_together(int* sum) {
  const int before = *sum;
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0) atomicAdd(sum, before % 7 + 1);
}
extern "C" __global__ void add_with_all_registers(volatile int* sum) {
  int values[300];
#pragma unroll 300
  for (int i = 0; i < 300; ++i) values[i] = sum[1];
#pragma unroll 300
  for (int i = 0; i < 300; ++i) sum[2] = values[i];
  atomicAdd(const_cast<int*>(sum), 1);
}
// It loses an update if two launches overlap.
extern "C" __global__ void add_slowly(volatile int* sum) {
  const int before = *sum;
  __nanosleep(200000);
  *sum = before + 1;
}

namespace {

int* sum = nullptr;
cudaStream_t stream = nullptr;

void require(cudaError_t status) {
  if (status != cudaSuccess) std::exit(std::printf("%s\n", cudaGetErrorName(status)));
}

cudaGraph_t captured(const std::function<void()>& work) {
  cudaGraph_t graph = nullptr;
  require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  require(cudaStreamEndCapture(stream, &graph));
  return graph;
}

cudaGraphNode_t node_of(cudaGraph_t graph, std::size_t index) {
  cudaGraphNode_t nodes[8];
  std::size_t count = 8;
  require(cudaGraphGetNodes(graph, nodes, &count));
  return nodes[index];
}

void replay(const char* name, cudaGraph_t graph, const std::function<void(cudaGraphExec_t, int)>& before = {}) {
  cudaGraphExec_t executable = nullptr;
  require(cudaMemset(sum, 0, 16));
  require(cudaGraphInstantiate(&executable, graph, 0));
  if (!before) require(cudaGraphDestroy(graph));
  require(cudaDeviceSynchronize());
  for (int round = 1; round <= 8; ++round) {
    if (before) before(executable, round);
    require(cudaGraphLaunch(executable, stream));
    if (round == 4) require(cudaDeviceSynchronize());
  }
  int result = 0;
  require(cudaDeviceSynchronize());
  require(cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost));
  require(cudaGraphExecDestroy(executable));
  std::printf("%s %d\n", name, result);
}

void launch_attributes() {
  cudaLaunchAttribute size{.id = cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{.gridDim = 4, .blockDim = 32, .stream = stream, .attrs = &size, .numAttrs = 1};
  void* arguments[] = {&sum};
  replay("attributes", captured([&] {
           cudaLaunchKernelEx(&config, add_cluster_size, sum);
           cudaLaunchCooperativeKernel(reinterpret_cast<void*>(add_together), 8, 64, arguments, 0, stream);
         }));
  replay("cooperative", captured([&] {
           cudaLaunchCooperativeKernel(reinterpret_cast<void*>(add_together), 8, 64, arguments, 0, stream);
         }),
         [&](cudaGraphExec_t /*executable*/, int /*round*/) { cudaLaunchKernelEx(&config, add_cluster_size, sum); });
}

void changes() {
  cudaGraph_t graph = captured([] {
    cudaMemsetAsync(sum + 1, 1, 1, stream);
    add_from<<<1, 32, 0, stream>>>(sum, sum + 1);
    add<<<1, 32, 0, stream>>>(sum, 1000);
  });
  replay("memset", graph, [&](cudaGraphExec_t executable, int round) {
    const cudaMemsetParams fill{
        .dst = sum + 1, .value = static_cast<unsigned>(round), .elementSize = 1, .width = 1, .height = 1};
    require(cudaGraphExecMemsetNodeSetParams(executable, node_of(graph, 0), &fill));
  });
  replay("disabled", graph, [&](cudaGraphExec_t executable, int round) {
    require(cudaGraphNodeSetEnabled(executable, node_of(graph, 2), round % 3));
  });
  replay("updated", captured([] { add<<<1, 32, 0, stream>>>(sum, 1); }), [](cudaGraphExec_t executable, int round) {
    cudaGraph_t newer = captured([&] { add<<<round, 32, 0, stream>>>(sum, round); });
    cudaGraphExecUpdateResultInfo result;
    require(cudaGraphExecUpdate(executable, newer, &result));
    require(cudaGraphDestroy(newer));
  });
}

void child() {
  cudaGraph_t parent = nullptr;
  cudaGraphNode_t node = nullptr;
  require(cudaGraphCreate(&parent, 0));
  require(cudaGraphAddChildGraphNode(&node, parent, nullptr, 0, captured([] { add<<<2, 32, 0, stream>>>(sum, 3); })));
  replay("child", parent);
}

void two_streams() {
  cudaStream_t other = nullptr;
  require(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  replay("streams", captured([] { add_slowly<<<1, 1, 0, stream>>>(sum); }),
         [&](cudaGraphExec_t executable, int /*round*/) { require(cudaGraphLaunch(executable, other)); });
}

void constants() {
  replay("constants", captured([] {
           cudaMemcpyToSymbolAsync(scale, sum + 2, sizeof(int), 0, cudaMemcpyDeviceToDevice, stream);
           add_scaled<<<1, 32, 0, stream>>>(sum);
           add_scaled<<<1, 32, 0, stream>>>(sum + 3);
           cudaMemsetAsync(sum + 2, 1, 1, stream);
         }));
  replay("constants from the host", captured([] { add_scaled<<<1, 32, 0, stream>>>(sum); }),
         [](cudaGraphExec_t /*executable*/, int round) {
           require(cudaStreamSynchronize(stream));
           require(cudaMemcpyToSymbol(scale, &round, sizeof round));
           require(cudaDeviceSynchronize());
           add_scaled<<<1, 32, 0, stream>>>(sum);
         });
}

// No graph that allocates can be cloned, so it is left to CUPTI. One kernel of the other has no room for counters.
void not_all_by_copies() {
  replay("partly", captured([] {
           add_with_all_registers<<<1, 32, 0, stream>>>(sum);
           add_scaled<<<1, 32, 0, stream>>>(sum);
         }));
  replay("memory", captured([] {
           int* amount = nullptr;
           cudaMallocAsync(&amount, sizeof(int), stream);
           cudaMemsetAsync(amount, 0, sizeof(int), stream);
           add_from<<<1, 32, 0, stream>>>(sum, amount);
           cudaFreeAsync(amount, stream);
         }));
}

}  // namespace

int main(int count, char** /*arguments*/) {
  require(cudaMalloc(&sum, 16));
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  launch_attributes();
  changes();
  child();
  two_streams();
  constants();
  if (count > 1) not_all_by_copies();
}
