// Prints the driver's resident blocks for a sweep of shapes: kernel, launched threads, threads, dynamic bytes, blocks.
#include <cstdio>
#include <initializer_list>

template <int Values, int SharedWords>
__device__ void work(float* data) {
  __shared__ float tile[SharedWords];
  float values[Values];
  for (int i = 0; i < Values; ++i) values[i] = data[i * 32 + threadIdx.x];
  tile[threadIdx.x % SharedWords] = values[0];
  __syncthreads();
  for (int i = 0; i < Values; ++i) data[i * 32 + threadIdx.x] = values[Values - 1 - i] * tile[i % SharedWords];
}

extern "C" __global__ void light(float* data) { work<2, 1>(data); }
extern "C" __global__ void __maxnreg__(64) medium(float* data) { work<80, 500>(data); }
extern "C" __global__ void heavy(float* data) { work<150, 5000>(data); }
extern "C" __global__ void prefers_cache(float* data) { work<2, 2000>(data); }

void sweep(const char* name, void (*kernel)(float*), float* data) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 40'000);
  for (const int launched : {32, 96, 200, 256}) {
    const auto print = [&](int threads, int bytes) {
      int blocks = 0;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, bytes);
      std::printf("%s %d %d %d %d\n", name, launched, threads, bytes, blocks);
    };
    for (int threads = 1; threads <= 1024; threads += 11) print(threads, 0);
    for (int bytes = 1; bytes <= 40'000; bytes += 333) print(launched, bytes);
    kernel<<<1, launched>>>(data);
  }
}

int main() {
  float* data = nullptr;
  cudaMalloc(&data, 1 << 20);
  cudaFuncSetAttribute(prefers_cache, cudaFuncAttributePreferredSharedMemoryCarveout, 25);
  sweep("light", light, data);
  sweep("medium", medium, data);
  sweep("heavy", heavy, data);
  sweep("prefers_cache", prefers_cache, data);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
