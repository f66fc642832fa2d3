// Programs that an obvious collector would crash, hang or miscount. Each mode exits with 0 if it ran as it should.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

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

int main(int, char** argv) {
  const std::string mode = argv[1];
  int* out = nullptr;
  cudaMalloc(&out, 8192);
  cudaMemset(out, 0, 8192);
  cudaDeviceSynchronize();
  cudaStream_t one, two;
  cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&two, cudaStreamNonBlocking);

  if (mode == "wait") {
    ping<<<1, 1, 0, one>>>(out);
    pong<<<1, 1, 0, two>>>(out);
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
  } else if (mode == "endless") {
    for (int i = 0;; ++i) {
      plain<<<1, 32>>>(out);
      cudaDeviceSynchronize();
      if (i == 100) std::fclose(std::fopen("started", "w"));
    }
  } else {
    plain<<<1, 32>>>(out);
    if (mode == "no_sync") return 0;
    cudaDeviceSynchronize();
    if (mode == "abort") std::abort();
    if (mode == "_exit") _exit(0);
    if (mode == "fork") {
      if (fork() == 0) std::exit(0);
      wait(nullptr);
      plain<<<1, 32>>>(out);
    }
  }
  return cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
