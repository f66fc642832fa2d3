// A kernel for each form that a cause can take. Each is named for its form.
#include <cstdio>

#define KERNEL extern "C" __global__ void
#define I (blockIdx.x * blockDim.x + threadIdx.x)

struct Particle {
  float x, y, z, mass;
};

KERNEL stride(float* x, const int* /*index*/, int /*n*/) { x[4 * I] *= 2; }
KERNEL stride_of_a_row(float* x, const int* /*index*/, int n) {
  for (int column = 0; column < n; ++column) x[I * n + column] += column;
}
KERNEL misaligned(float* x, const int* /*index*/, int n) { x[I + n + 1] *= 2; }
KERNEL array_of_structs(float* x, const int* /*index*/, int /*n*/) {
  Particle& own = reinterpret_cast<Particle*>(x)[I];
  own.x += own.y * own.mass;
}
KERNEL gather(float* x, const int* index, int /*n*/) { x[I] = x[index[I]]; }
KERNEL gather_of_fields(float* x, const int* index, int /*n*/) {
  const Particle& other = reinterpret_cast<Particle*>(x)[index[I]];
  float sum = other.x;
  sum += other.y;
  sum += other.z;
  x[I] = sum;
}
KERNEL own_run(float* x, const int* index, int n) {
  float sum = 0;
#pragma unroll 1
  for (int k = index[I], end = k + n; k < end; ++k) sum += x[k];
  x[I] = sum;
}
KERNEL hashed(float* x, const int* /*index*/, int /*n*/) { x[(I * 0x9e3779b9 >> 20) ^ I] = 1; }

KERNEL local_array(float* x, const int* index, int /*n*/) {
  float values[64];
#pragma unroll 2
  for (int i = 0; i < 64; ++i) values[i] = x[I + 1024 * i];
  values[index[I] % 64] = 0;
  x[I] = values[index[I] / 64 % 64];
}
extern "C" __global__ void __maxnreg__(24) spill(float* x, const int* /*index*/, int n) {
  float values[40];
#pragma unroll
  for (int i = 0; i < 40; ++i) values[i] = x[I + 1024 * i];
#pragma unroll 1
  for (int round = 0; round < n; ++round) {
#pragma unroll
    for (int i = 0; i < 40; ++i) values[i] *= values[(i + 7) % 40];
  }
#pragma unroll
  for (int i = 0; i < 40; ++i) x[I + 1024 * i] = values[i];
}
KERNEL print(float* x, const int* /*index*/, int n) {
  if (threadIdx.x == 0) printf("%d %f\n", n, x[I]);
}

KERNEL one_thread_stores(float* x, const int* /*index*/, int /*n*/) {
  float sum = x[I];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(x + 8192 + blockIdx.x, sum);
}
KERNEL one_thread_works(float* x, const int* /*index*/, int n) {
  if (threadIdx.x != 0) return;
  for (int i = 1; i < n * n; ++i) x[blockIdx.x * 1024 + i] += x[blockIdx.x * 1024 + i - 1];
}
KERNEL counter(float* x, const int* /*index*/, int /*n*/) { atomicAdd(reinterpret_cast<int*>(x), 1); }
KERNEL reduction(float* x, const int* /*index*/, int /*n*/) {
  __shared__ float sums[64];
  sums[threadIdx.x] = x[I];
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  x[I] = sums[threadIdx.x];
}
KERNEL sine(float* x, const int* /*index*/, int n) { x[I] = sinf(threadIdx.x % 32 != 0 ? 1.F : n * 1e20F); }
KERNEL power(float* x, const int* index, int /*n*/) { x[I] = index[I] % 2 != 0 ? pow(1.5, x[I] + 0.5) : 0; }

int main() {
  float* x = nullptr;
  int* index = nullptr;
  cudaMalloc(&x, 1 << 20);
  cudaMemset(x, 0, 1 << 20);
  cudaMallocManaged(&index, 256 * sizeof(int));
  for (int i = 0; i < 256; ++i) index[i] = i * 7919 % 4096;
  for (const auto kernel : {stride, stride_of_a_row, misaligned, array_of_structs, gather, gather_of_fields, own_run,
                            hashed, local_array, spill, print, one_thread_stores, one_thread_works, counter, reduction,
                            sine, power})
    kernel<<<4, 64>>>(x, index, 16);
  return cudaDeviceSynchronize() != cudaSuccess;
}
