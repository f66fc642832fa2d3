// Ways of launching a kernel whose counts follow from a formula. Each mode exits with 0 if it ran as it should.
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include "ballast.cuh"

// A full warp runs the loop's body for 1 + 2 + … + 32 = 528 threads a round.
__device__ __forceinline__ void climb(float* out, int rounds) {
  float value = out[threadIdx.x];
#pragma unroll 1
  for (int k = 0; k < rounds * (threadIdx.x % 32 + 1); ++k) value = value * 0.5F + 1;
  out[threadIdx.x] = value;
}
extern "C" __global__ void ramp(float* out, int rounds) { climb(out, rounds); }
extern "C" __global__ void other(float* out, int rounds) { climb(out + 1024, rounds); }

template <typename Step>
__global__ void apply(float* out, Step step) {
  climb(out, step());
}

namespace {

float* out = nullptr;
int one = 1;
void* arguments[] = {&out, &one};

void require(int status) {
  if (status != 0) std::exit(status);
}

void cluster() {
  cudaLaunchAttribute size{.id = cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{.gridDim = 4, .blockDim = 32, .attrs = &size, .numAttrs = 1};
  require(cudaLaunchKernelEx(&config, ramp, out, 1));
}

void cooperative() { require(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(ramp), 4, 32, arguments)); }

void per_thread_streams() {
  const auto launch = [] {
    for (int i = 0; i < 2; ++i) ramp<<<1, 32, 0, cudaStreamPerThread>>>(out, 1);
  };
  std::thread first(launch);
  std::thread second(launch);
  first.join();
  second.join();
}

void later_thread() {
  other<<<1, 32>>>(out, 1);
  std::thread([] { ramp<<<4, 32>>>(out, 1); }).join();
}

void short_lived_streams() {
  for (int i = 0; i < 4; ++i) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    ramp<<<1, 32, 0, stream>>>(out, 1);
    cudaStreamDestroy(stream);
  }
}

void contexts() {
  CUcontext primary;
  cuCtxGetCurrent(&primary);
  for (int i = 0; i < 2; ++i) {
    ramp<<<1, 32>>>(out, 1);
    CUcontext own;
#if CUDA_VERSION >= 13000
    require(cuCtxCreate(&own, nullptr, 0, 0));
#else
    require(cuCtxCreate(&own, 0, 0));
#endif
    float* its_out;
    cudaMalloc(&its_out, 8192);
    ramp<<<1, 32>>>(its_out, 1);
    if (i == 0) require(cuCtxDestroy(own));
    cuCtxSetCurrent(primary);
  }
}

// Loads this file again as PTX, which the driver compiles, and unloads it while the kernel may still run.
void modules() {
  other<<<1, 32>>>(out, 1);
  for (int i = 0; i < 4; ++i) {
    CUmodule module;
    CUfunction function;
    require(cuModuleLoad(&module, "launches.ptx"));
    require(cuModuleGetFunction(&function, module, "ramp"));
    require(cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
    require(cuModuleUnload(module));
  }
}

template <bool Change>
void built_graph() {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t first, second;
  cudaGraphCreate(&graph, 0);
  cudaKernelNodeParams call{
      .func = reinterpret_cast<void*>(other), .gridDim = 1, .blockDim = 32, .kernelParams = arguments};
  require(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &call));
  call.func = reinterpret_cast<void*>(ramp);
  require(cudaGraphAddKernelNode(&second, graph, &first, 1, &call));
  require(cudaGraphInstantiate(&executable, graph, 0));
  for (int i = 0; i < 4; ++i) require(cudaGraphLaunch(executable, nullptr));
  if (!Change) return;
  cudaDeviceSynchronize();
  require(cudaGraphNodeSetEnabled(executable, first, 0));
  call.gridDim = 3;
  require(cudaGraphExecKernelNodeSetParams(executable, second, &call));
  require(cudaGraphLaunch(executable, nullptr));
}

// Launch N of `ramp` has N rounds, so the counts say which were measured.
void phases() {
  for (int launch = 1; launch <= 8; ++launch) {
    if (launch == 3) cudaProfilerStart();
    if (launch == 5) nvtxRangePushA("solve");
    nvtxRangePushA("step");
    ramp<<<1, 32>>>(out, launch);
    other<<<1, 32>>>(out, 1);
    nvtxRangePop();
    if (launch == 6) nvtxRangePop();
    if (launch == 7) cudaProfilerStop();
  }
}

void slow() {
  for (int i = 0; i < 200; ++i) ramp<<<2048, 256>>>(out, 1000);
}

}  // namespace

void lambdas() {
  apply<<<1, 32>>>(out, [] __device__ { return 1; });
  apply<<<1, 32>>>(out, [] __device__ { return 2; });
}

int main(int, char** argv) {
  const std::map<std::string, void (*)()> modes{{"cluster", cluster},
                                                {"later_thread", later_thread},
                                                {"cooperative", cooperative},
                                                {"per_thread_streams", per_thread_streams},
                                                {"short_lived_streams", short_lived_streams},
                                                {"contexts", contexts},
                                                {"modules", modules},
                                                {"built_graph", built_graph<false>},
                                                {"changed_graph", built_graph<true>},
                                                {"phases", phases},
                                                {"slow", slow},
                                                {"lambdas", lambdas}};
  cudaMalloc(&out, 8192);
  modes.at(argv[1])();
  require(cudaGetLastError());
  return cudaDeviceSynchronize();
}
