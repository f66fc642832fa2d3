// Kernels before and after following the advice of a finding. A pair is named KIND__WHAT_before and KIND__WHAT_after,
// where KIND is that of the finding. Each program prints what CUDA events give for both, in microseconds.
#pragma once

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#define KERNEL extern "C" __global__ void
#define INLINE __device__ __forceinline__

inline std::mt19937 generator(1);
inline int random_below(int end) { return generator() % end; }

INLINE int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Arithmetic that the compiler cannot shorten.
template <int Steps>
INLINE float grind(float x, float factor = 0.999f) {
#pragma unroll
  for (int i = 0; i < Steps; ++i) x = x * factor + 0.5f;
  return x;
}

// The same under a predicate, which the compiler might otherwise turn into a branch or a select.
template <int Steps>
INLINE float grind_if(bool is_on, float x) {
#pragma unroll
  for (int i = 0; i < Steps; ++i)
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p fma.rn.f32 %0, %0, %0, 0f3e000000; }" : "+f"(x) : "r"(+is_on));
  return x;
}

template <typename Item>
Item* on_gpu(const std::vector<Item>& items) {
  Item* copy = nullptr;
  cudaMalloc(&copy, items.size() * sizeof(Item));
  cudaMemcpy(copy, items.data(), items.size() * sizeof(Item), cudaMemcpyHostToDevice);
  return copy;
}

template <typename Make>
std::vector<int> numbers(int count, Make make) {
  std::vector<int> all(count);
  for (int i = 0; i < count; ++i) all[i] = make(i);
  return all;
}

inline std::vector<int> sorted(std::vector<int> all) {
  std::sort(all.begin(), all.end(), std::greater());
  return all;
}

inline float* zeros(std::size_t count) {
  float* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(float));
  cudaMemset(memory, 0, count * sizeof(float));
  return memory;
}

// With an argument, the program times its launches. Without one it only makes them, to be recorded.
inline bool times_itself = false;

template <typename Launch>
float microseconds_of(Launch launch) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  launch();
  launch();
  if (times_itself) cudaEventRecord(start);
  for (int i = 0; i < 4; ++i) launch();
  if (times_itself) cudaEventRecord(end);
  float milliseconds = 0;
  if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) std::exit(1);
  if (times_itself) cudaEventElapsedTime(&milliseconds, start, end);
  return milliseconds * 1000 / 4;
}

// `before` and `after` are functions that launch the kernel that they are given.
#define PAIR(name, before, after)                                   \
  {                                                                 \
    const float first = microseconds_of([&] { (before)(name##_before); }); \
    const float second = microseconds_of([&] { (after)(name##_after); });  \
    std::printf("%s %.1f %.1f\n", #name, first, second);            \
  }
#define RUN(grid, block, ...) [&](auto kernel) { kernel<<<grid, block>>>(__VA_ARGS__); }
#define RUN_WITH_SHARED(grid, block, bytes, ...)                                         \
  [&](auto kernel) {                                                                     \
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);    \
    kernel<<<grid, block, bytes>>>(__VA_ARGS__);                                         \
  }
// For a fix that changes only the data or the launch.
#define BOTH(name, parameters, ...)                 \
  KERNEL name##_before parameters { __VA_ARGS__; }  \
  KERNEL name##_after parameters { __VA_ARGS__; }
