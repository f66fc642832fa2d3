// Kernels of one warp whose wavefronts and sectors follow from arithmetic. Tests depend on the line numbers.
#include <cstdio>
#include <utility>

extern "C" __global__ void cache_update(const float* a, float* out) {
  __shared__ float cache[64];
  const int t = threadIdx.x;
  cache[t] = cache[t + 32] = 1;
  __syncthreads();
  cache[t * 2] += a[t];
  __syncthreads();
  out[t] = cache[t];
}

template <int N>
__global__ void global_copy(const float* src, float* dst) {
  dst[threadIdx.x * N] = src[threadIdx.x * N];
}

template <int N>
__global__ void shared_copy(const float* in, float* out) {
  __shared__ float src[1024], dst[1024];
  const int t = threadIdx.x;
  for (int i = t; i < 1024; i += 32) src[i] = dst[i] = in[i];
  __syncthreads();
  dst[t * N] = src[t * N];
  __syncthreads();
  out[t] = dst[t];
}

template <int Width>
__global__ void tile_column(const float* in, float* out) {
  __shared__ float tile[32][Width];
  for (int row = 0; row < 32; ++row) tile[row][threadIdx.x] = in[row * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x][blockIdx.x];
}

extern "C" __global__ void wide(const float4* in, float4* out) {
  __shared__ float4 tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x];
}

extern "C" __global__ void broadcast(const float* in, float* out) {
  __shared__ float tile[32];
  tile[threadIdx.x] = in[blockIdx.x] + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[blockIdx.x];
}

extern "C" __global__ void misaligned(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x + 1]; }

extern "C" __global__ void local_array(const float* in, float* out) {
  float values[64];
  for (int i = 0; i < 64; ++i) values[i] = in[i * 32 + threadIdx.x];
  out[threadIdx.x] = values[static_cast<int>(in[threadIdx.x]) % 64]++ + values[threadIdx.x];
}

extern "C" __global__ void one_counter(const float* in, float* out) {
  __shared__ int count;
  count = 0;
  __syncthreads();
  atomicAdd(&count, static_cast<int>(in[threadIdx.x]) + 1);
  __syncthreads();
  atomicAdd(out, count + in[threadIdx.x]);
}

template <int... N>
void run_strides(const float* in, float* out, std::integer_sequence<int, N...>) {
  ((global_copy<N + 1><<<1, 32>>>(in, out), shared_copy<N + 1><<<1, 32>>>(in, out)), ...);
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 1 << 14);
  cudaMalloc(&out, 1 << 14);
  cudaMemset(in, 0, 1 << 14);
  run_strides(in, out, std::make_integer_sequence<int, 32>());
  for (const auto kernel : {cache_update, tile_column<32>, tile_column<33>, broadcast, misaligned, local_array, one_counter}) {
    kernel<<<1, 32>>>(in, out);
  }
  wide<<<1, 32>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float4*>(out));
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
