// Instructions that the random kernels lack. It is only compiled.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cassert>
#include <cstdio>

extern "C" __global__ void services(int* out, int n) {
  int* own = static_cast<int*>(malloc(n));
  if (*own == 1) printf("%d\n", n);
  assert(n > 0);
  out[atomicCAS(own, 1, n)] = atomicAdd(own + 5, n);
  free(own);
}

extern "C" __global__ void atomics(float* singles, double* doubles, unsigned long long* wide, __half2* halves) {
  __shared__ unsigned long long shared[64];
  const int i = threadIdx.x;
  singles[i] = atomicAdd(singles + i + 3, 1.F);
  doubles[i] = atomicAdd(doubles + i - 2, 1.);
  atomicAdd(singles + 2 * i, 2.F);
  atomicAdd(doubles + 2 * i, 2.);
  atomicAdd(halves + i, halves[0]);
  wide[i] = atomicCAS(wide + i + 1, 1, 2) + atomicExch(shared + i, 3) + atomicCAS(shared + i + 2, 1, 2) + atomicMax(wide + 7, 9);
  atomicAdd(reinterpret_cast<unsigned*>(shared) + wide[i] % 9, 1);
}

extern "C" __global__ void tiles(const __half* in, float* out, cudaTextureObject_t texture, int n) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) __half tile[512];
  __pipeline_memcpy_async(tile + 8 * threadIdx.x, in + 8 * threadIdx.x + 16, 16);
  __pipeline_memcpy_async(tile + 2 * threadIdx.x + n, in + 2 * threadIdx.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  cooperative_groups::this_grid().sync();
  fragment<matrix_a, 16, 16, 16, __half, row_major> a;
  fragment<matrix_b, 16, 16, 16, __half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, tex1Dfetch<float>(texture, n));
  load_matrix_sync(a, tile, 16);
  load_matrix_sync(b, tile + 256, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}

__device__ __noinline__ int leaves(int n) { return n < 2 ? n : leaves(n - 1) + leaves(n - 2); }
extern "C" __global__ void fragile(int* out) {
  int sum = 0;
  for (int n = out[threadIdx.x]; n > 0; --n) sum += leaves(n);
  out[threadIdx.x] = __shfl_xor_sync(~0U, sum, 1);
}

struct Large {
  int values[1200];
};
extern "C" __global__ void large_parameter(const __grid_constant__ Large large, int* out) { *out = large.values[*out]; }
extern "C" __global__ void no_parameter() {}
