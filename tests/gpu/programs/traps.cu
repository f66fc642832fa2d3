// Programs that an obvious collector would crash, hang or miscount. Each mode exits with 0 if it ran as it should.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "ballast.cuh"

__device__ __noinline__ int triangle(int n) {
  int sum = 0;
#pragma unroll 1
  for (int k = 1; k <= n; ++k) sum += k * sum + 1;
  return sum;
}

extern "C" __global__ void plain(int* out) { out[threadIdx.x] = 1; }
extern "C" __global__ void caller_a(int* out) { out[threadIdx.x] = triangle(threadIdx.x % 4); }
extern "C" __global__ void caller_b(int* out) { out[threadIdx.x] = triangle(out[1024] + 7); }

extern "C" __global__ void ping(volatile int* flags) {
  flags[0] = 1;
  while (flags[1] == 0) {
  }
}

extern "C" __global__ void pong(volatile int* flags) {
  while (flags[0] == 0) {
  }
  flags[1] = 1;
}

extern "C" __global__ void hungry(int* out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

// Its first launch has the driver enlarge the stack, which waits for all streams.
extern "C" __global__ void deep(int* out) {
  volatile int frame[4096];
  frame[out[1024] % 4096] = 1;
  out[threadIdx.x] = frame[out[1025] % 4096];
}

// Does what another profiler in the program would.
template <typename... Arguments>
int call_cupti(const char* function, Arguments... arguments) {
  void* cupti = dlopen(std::getenv("LANESCOPE_CUPTI"), RTLD_LAZY);
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(cupti, function))(arguments...);
}

void subscribe() {
  void* subscriber = nullptr;
  call_cupti("cuptiSubscribe", &subscriber, +[] {}, nullptr);
}

int main(int, char** argv) {
  const std::string mode = argv[1];
  if (mode == "subscribe") dlopen(std::getenv("LANESCOPE_CUPTI"), RTLD_LAZY);  // as if it were linked
  if (mode == "subscribe_first") subscribe();
  int* out = nullptr;
  cudaMalloc(&out, 8192);
  cudaMemset(out, 0, 8192);
  cudaDeviceSynchronize();
  cudaStream_t one, two;
  cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&two, cudaStreamNonBlocking);

  // With lazy loading, kernels that are not loaded beforehand would not meet without a profiler either.
  for (const auto kernel : {ping, pong}) {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, kernel);
  }
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, plain);

  if (mode == "wait") {
    for (int round = 0; round < 50; ++round) {
      plain<<<1, 32>>>(out + 1024);
      cudaMemset(out, 0, 8);
      cudaDeviceSynchronize();
      ping<<<1, 1, 0, one>>>(out);
      pong<<<1, 1, 0, two>>>(out);
      cudaDeviceSynchronize();
    }
  } else if (mode == "wait_after_warm_up") {
    plain<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    ping<<<100, 32, 0, one>>>(out);
    cudaDeviceSynchronize();
    cudaMemset(out, 0, 8);
    cudaDeviceSynchronize();
    ping<<<100, 32, 0, one>>>(out);
    pong<<<1, 1, 0, two>>>(out);
  } else if (mode == "wait_for_host") {
    volatile int* flags = nullptr;
    cudaMallocHost(const_cast<int**>(&flags), 8);
    flags[1] = 0;
    ping<<<1, 1, 0, one>>>(flags);
    plain<<<1, 32, 0, one>>>(out);
    flags[1] = 1;
    cudaDeviceSynchronize();

    static std::atomic<bool> released;
    plain<<<1, 32, 0, one>>>(out);
    cudaLaunchHostFunc(
        one,
        [](void*) {
          while (!released) usleep(100);
        },
        nullptr);
    plain<<<1, 64, 0, two>>>(out);
    released = true;
  } else if (mode == "graph_waits_for_host") {
    static std::atomic<bool> released;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    plain<<<1, 32>>>(out);
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    cudaLaunchHostFunc(
        one,
        [](void*) {
          while (!released) usleep(100);
        },
        nullptr);
    plain<<<1, 32, 0, one>>>(out);
    cudaStreamEndCapture(one, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, one);
    plain<<<1, 64, 0, two>>>(out);
    released = true;
  } else if (mode == "killed") {
    plain<<<1, 32>>>(out);
    sleep(1);
    kill(getpid(), SIGKILL);
  } else if (mode == "full_disk") {
    plain<<<1, 32>>>(out);
    cudaStreamSynchronize(nullptr);
    const rlimit nothing{0, 0};
    setrlimit(RLIMIT_FSIZE, &nothing);
    caller_a<<<1, 32>>>(out);
  } else if (mode == "large_stack") {
    for (int i = 0; i < 3; ++i) deep<<<1, 32>>>(out);
  } else if (mode == "callee") {
    for (int i = 0; i < 3; ++i) {
      caller_a<<<1, 32>>>(out);
      caller_b<<<1, 32>>>(out);
    }
  } else if (mode == "shapes") {
    for (const int threads : {32, 48, 32}) plain<<<2, threads>>>(out);
    plain<<<1, 4096>>>(out);
    if (cudaGetLastError() == cudaSuccess) return 1;
  } else if (mode == "capture") {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    plain<<<1, 32, 0, one>>>(out);
    caller_a<<<1, 32, 0, two>>>(out);
    if (cudaStreamEndCapture(one, &graph) != cudaSuccess) return 1;
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, one);
  } else if (mode == "occupancy") {
    for (const int threads : {32, 96, 256, 1024}) {
      int blocks = 0;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hungry, threads, threads * 40);
      std::printf("%d\n", blocks);
      hungry<<<1, threads, threads * 40>>>(out);
    }
  } else if (mode == "unloading") {
    std::atomic<bool> done = false;
    std::thread loader([&] {
      for (int round = 0; round < 300; ++round) {
        cudaLibrary_t library;
        cudaKernel_t kernel;
        cudaLibraryLoadFromFile(&library, argv[2], nullptr, nullptr, 0, nullptr, nullptr, 0);
        cudaLibraryGetKernel(&kernel, library, "uniform");
        if (cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess) std::abort();
        cudaLibraryUnload(library);
      }
      done = true;
    });
    for (int i = 0; !done; ++i) (i % 3 == 2 ? caller_a : plain)<<<1, 32 + i % 2 * 32>>>(out);
    loader.join();
  } else if (mode == "endless") {
    for (int i = 0;; ++i) {
      plain<<<1, 32>>>(out);
      cudaDeviceSynchronize();
      if (i == 100) std::fclose(std::fopen("started", "w"));
    }
  } else {
    plain<<<1, 32>>>(out);
    if (mode == "no_sync") return 0;
    cudaStreamSynchronize(nullptr);  // CUPTI 12 does not show the call that CUDA 13 makes for cudaDeviceSynchronize
    if (mode == "abort") std::abort();
    if (mode == "_exit") _exit(0);
    if (mode == "subscribe") subscribe();
    if (mode == "finalize") call_cupti("cuptiFinalize");
    if (mode == "subscribe" || mode == "finalize") plain<<<1, 32>>>(out);
    if (mode == "fork") {
      if (fork() == 0) std::exit(0);
      wait(nullptr);
      plain<<<1, 32>>>(out);
    }
  }
  return cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
