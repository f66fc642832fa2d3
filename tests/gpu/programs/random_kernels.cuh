// What the programs of tests/support/random_kernels.cpp are made of.
#include <cstdio>
#include <vector>

__constant__ unsigned constants[16];
__constant__ unsigned more_constants[4] = {1, 2, 3, 4};
__device__ unsigned variable;

__host__ __device__ inline unsigned mix(unsigned v) {
  v = (v ^ v >> 16) * 0x7feb352d;
  return v ^ v >> 15;
}

__device__ __noinline__ unsigned collatz(unsigned v) {
  unsigned steps = 0;
  for (; v > 1 && steps < 6; ++steps) v = v % 2 != 0 ? 3 * v + 1 : v / 2;
  return v + steps;
}
__device__ __noinline__ unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ unsigned first_of(const unsigned* values) { return *values; }

__device__ unsigned tripled(unsigned v) { return 3 * v; }
__device__ unsigned mixed(unsigned v) { return mix(v); }
__device__ unsigned shifted(unsigned v) { return v >> more_constants[v % 4]; }
__device__ unsigned (*operations[3])(unsigned) = {tripled, mixed, shifted};

struct Doubler {
  __device__ virtual unsigned of(unsigned v) const { return 2 * v; }
};
struct Mixer : Doubler {
  __device__ unsigned of(unsigned v) const override { return mix(v); }
};
__device__ __noinline__ unsigned apply(const Doubler& operation, unsigned v) { return operation.of(v); }

// `kept` values and `conditions` predicates stay live while the body runs.
#define KERNEL(name, kept, conditions, ...)                                                          \
  extern "C" __global__ void __launch_bounds__(1024) name(const unsigned* table, unsigned* totals) { \
    __shared__ __align__(16) unsigned fixed[256], own[1024], sums[16];                               \
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;                                   \
    unsigned v = table[thread], w = thread, stack[8] = {v}, values[kept];                            \
    bool holds[conditions + 1];                                                                      \
    float f = 1;                                                                                     \
    for (unsigned i = threadIdx.x; i < 256; i += blockDim.x) fixed[i] = mix(i), sums[i % 16] = 0;    \
    own[threadIdx.x] = v;                                                                            \
    _Pragma("unroll") for (int i = 0; i < kept; ++i) values[i] = __ldcv(table + thread + i);         \
    _Pragma("unroll") for (int i = 0; i < conditions; ++i) holds[i] = table[thread + 9 * i] < v;     \
    __syncthreads();                                                                                 \
    _Pragma("unroll 1") for (int round = 0; round < 2; ++round) {                                    \
      _Pragma("unroll") for (int i = 0; i < conditions; ++i) if (holds[i]) w += table[i + v % 7];    \
      __VA_ARGS__                                                                                    \
    }                                                                                                \
    __syncthreads();                                                                                 \
    _Pragma("unroll") for (int i = 0; i < kept; ++i) w = w * v + values[i];                          \
    if (v % 5 == 0) return;                                                                          \
    totals[64 + thread] = v + w + __float_as_uint(f) + stack[v % 8] + sums[v % 16];                  \
  }

inline void run(void (*kernel)(const unsigned*, unsigned*), unsigned blocks, unsigned threads) {
  static unsigned round = 0;
  static unsigned* table = nullptr;
  if (table == nullptr) cudaMalloc(&table, 2 * 4096 * sizeof(unsigned));
  std::vector<unsigned> values(4096);
  for (unsigned& value : values) value = mix(++round);
  cudaMemcpy(table, values.data(), 4096 * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(constants, values.data(), sizeof constants);
  cudaMemcpyToSymbol(variable, values.data(), sizeof variable);
  cudaMemset(table + 4096, 0, 4096 * sizeof(unsigned));
  kernel<<<blocks, threads>>>(table, table + 4096);
  const cudaError_t error = cudaMemcpy(values.data(), table + 4096, 4096 * sizeof(unsigned), cudaMemcpyDeviceToHost);
  unsigned long long sum = 0;
  for (const unsigned value : values) sum = sum * 1000003 + value;
  std::printf("%016llx %s\n", sum, cudaGetErrorName(error));
}
