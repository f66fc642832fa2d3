// Kernels whose idle threads have one known main cause each. It stands on the line that is marked with its kind.
#include <cstdio>

#define KERNEL extern "C" __global__ void
#define LANE (threadIdx.x % 32)

__device__ __forceinline__ float heavy(float v) {
#pragma unroll
  for (int k = 0; k < 24; ++k) v = __sinf(v) * 1.5f + k;
  return v;
}
__device__ __forceinline__ float other(float v) {
#pragma unroll
  for (int k = 0; k < 24; ++k) v = __cosf(v) * 0.5f - k;
  return v;
}

KERNEL one_long_thread(float* x, const int* trips) {
  float v = x[threadIdx.x];
  const int n = trips[threadIdx.x];
  for (int k = 0; k < n; ++k)  // loop
    v = v * 0.5f + 1.0f;
  x[threadIdx.x] = v;
}
KERNEL branch_on_warp(float* x) {
  float v = x[threadIdx.x];
  if (threadIdx.x / 32 % 2 == 0) v = heavy(v);
  else v = other(v);
  x[threadIdx.x] = v;
}
KERNEL branch_on_thread(float* x) {
  float v = x[threadIdx.x];
  if (threadIdx.x % 2 == 0)  // branch
    v = heavy(v);
  else
    v = other(v);
  x[threadIdx.x] = v;
}
KERNEL short_if(float* x, float* y) {
  const float v = x[threadIdx.x];
  if (LANE < 4)  // predication
    y[threadIdx.x] = v;
  x[threadIdx.x] = v + 1;
}
KERNEL blocks_of_one(float* x) { x[blockIdx.x] = heavy(x[blockIdx.x]); }  // partial_warp
KERNEL bounds_check(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;  // early_exit
  x[i] = heavy(x[i]);
}
KERNEL nested_branches(float* x) {
  float v = x[threadIdx.x];
  if (LANE < 30) {
    v = other(v);
    if (LANE < 3)  // branch
      v = heavy(heavy(v));
    x[threadIdx.x + 64] = v;
  }
  x[threadIdx.x] = v;
}
KERNEL loop_in_branch(float* x) {
  float v = x[threadIdx.x];
  if (LANE >= 4) {
#pragma unroll 1
    for (int k = 0; k < LANE * LANE / 16; ++k)  // loop
      v = heavy(v);
  }
  x[threadIdx.x] = v;
}
KERNEL branch_in_loop(float* x, int n) {
  float v = x[threadIdx.x];
#pragma unroll 1
  for (int k = 0; k < n + LANE / 30; ++k) {
    if ((k + LANE) % 8 == 0)  // branch
      v = heavy(v);
    x[threadIdx.x] = v;
  }
}
KERNEL breaks(float* x, const int* keys, int n) {
  float v = x[threadIdx.x];
#pragma unroll 1
  for (int k = 0; k < n; ++k) {
    if (keys[k] == LANE) break;  // loop
    v = heavy(v);
  }
  x[threadIdx.x] = v;
}
KERNEL continues(float* x, const int* keys, int n) {
  float v = x[threadIdx.x];
#pragma unroll 1
  for (int k = 0; k < n; ++k) {
    if ((keys[k] + LANE) % 4 != 0) continue;  // branch
    v = heavy(v);
  }
  x[threadIdx.x] = v;
}
KERNEL returns_from_loop(float* x, const int* keys, int n) {
#pragma unroll 1
  for (int k = 0; k < n; ++k) {
    if (keys[k] == LANE) return;  // loop
    x[threadIdx.x] = heavy(x[threadIdx.x]);
  }
}
KERNEL unrolled(float* x, const int* keys) {
  float v = x[threadIdx.x];
  const int n = keys[LANE] * 3;
#pragma unroll 4
  for (int k = 0; k < n; ++k)  // loop
    v = __sinf(v) + x[k + 64];
  x[threadIdx.x] = v;
}
KERNEL nested_loops(float* x, const int* keys, int n) {
  float v = x[threadIdx.x];
  for (int round = 0; round < n; ++round) {
    for (int k = 0; k < keys[(LANE + round) % 32]; ++k)  // loop
      v = __sinf(v) + k;
    v = other(v);
  }
  x[threadIdx.x] = v;
}
KERNEL grid_stride(float* x, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)  // loop
    x[i] = heavy(x[i]);
}
KERNEL switches(float* x, const int* keys) {
  float v = x[threadIdx.x];
  switch (keys[LANE] % 8) {  // branch
    case 0: v = heavy(v); break;
    case 1: v = other(v); break;
    case 2: v = heavy(v + 2); break;
    case 3: v = other(v * 3) + 1; break;
    case 4: v = heavy(v * v) * 4; break;
    case 5: v = other(v - 5) - 2; break;
    case 6: v = heavy(-v) + 6; break;
    default: v = other(v * 7) * 7;
  }
  x[threadIdx.x] = v;
}
KERNEL never_rejoins(float* x, float* y) {
  if (LANE < 10) {  // branch
    x[threadIdx.x] = heavy(x[threadIdx.x]);
  } else {
    y[threadIdx.x + 1] = other(y[threadIdx.x + 1]);
    atomicAdd(y, 1);
  }
}
__device__ __noinline__ float called(float v) { return heavy(v); }
__device__ __noinline__ float called_too(float v) { return other(v); }
KERNEL calls_in_branch(float* x) {
  float v = called(x[threadIdx.x]);
  if (LANE < 4)  // branch
    v = called(called(v));
  x[threadIdx.x] = v;
}
__device__ __noinline__ float recurse(float v, int depth) {
  if (depth == 0) return v;  // branch
  return heavy(recurse(other(v), depth - 1));
}
KERNEL recursion(float* x) { x[threadIdx.x] = recurse(x[threadIdx.x], LANE % 8); }
__device__ float (*const table[])(float) = {called, called_too};
KERNEL function_pointers(float* x, const int* keys) {
  x[threadIdx.x] = table[keys[LANE] % 2](x[threadIdx.x]);  // branch
}
KERNEL tree_reduction(float* x) {
  __shared__ float sums[64];
  sums[threadIdx.x] = x[threadIdx.x];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * step) == 0)  // branch
      sums[threadIdx.x] = heavy(sums[threadIdx.x + step]);
  }
  x[threadIdx.x] = sums[threadIdx.x];
}
__device__ __forceinline__ float repeat(float v, int n) {
#pragma unroll 1
  for (int k = 0; k < n; ++k) v = __sinf(v) + 1;
  return v;
}
KERNEL two_call_sites(float* x, int n) {
  float v = repeat(x[threadIdx.x], n);
  v = repeat(v, LANE);
  x[threadIdx.x] = v;
}

int main() {
  float* x;
  int* keys;
  cudaMallocManaged(&x, 1 << 16);
  cudaMallocManaged(&keys, 1 << 10);
  float* y = x + 4096;
  int* trips = keys + 64;
  for (int i = 0; i < 64; ++i) keys[i] = i * 7 % 32, trips[i] = i == 5 ? 100 : 1;
  one_long_thread<<<1, 32>>>(x, trips);
  branch_on_warp<<<2, 64>>>(x);
  branch_on_thread<<<2, 64>>>(x);
  short_if<<<2, 64>>>(x, y);
  blocks_of_one<<<8, 1>>>(x);
  bounds_check<<<2, 64>>>(x, 70);
  nested_branches<<<2, 64>>>(x);
  loop_in_branch<<<2, 64>>>(x);
  branch_in_loop<<<2, 64>>>(x, 16);
  breaks<<<2, 64>>>(x, keys, 40);
  continues<<<2, 64>>>(x, keys, 20);
  returns_from_loop<<<2, 64>>>(x, keys, 40);
  unrolled<<<2, 64>>>(x, keys);
  nested_loops<<<2, 64>>>(x, keys, 5);
  grid_stride<<<1, 32>>>(x, 35);
  switches<<<2, 64>>>(x, keys);
  never_rejoins<<<2, 64>>>(x, y);
  calls_in_branch<<<2, 64>>>(x);
  recursion<<<2, 64>>>(x);
  function_pointers<<<2, 64>>>(x, keys);
  tree_reduction<<<2, 64>>>(x);
  two_call_sites<<<2, 64>>>(x, 10);
  return cudaDeviceSynchronize() != cudaSuccess;
}
