// A polynomial whose coefficients lie in constant memory. An
// instruction that misses the constant cache is issued again. Record
// with --counters.
#include "example.cuh"

constexpr int most_terms = 4096;
__constant__ float coefficients[most_terms];

// The short one fits in the cache, and the long one does not.
template <int Terms>
__global__ void horner(float* values, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = values[i];
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int k = 0; k < Terms; ++k) sum = sum * x + coefficients[k];
  }
  values[i] = sum;
}

int main() {
  const int count = 1 << 17;
  const std::vector<float> halves(count, 0.5f);
  check(cudaMemcpyToSymbol(coefficients, halves.data(),
                           sizeof coefficients));
  float* first = to_device(halves);
  float* second = to_device(halves);
  horner<64><<<count / 256, 256>>>(first, 128);
  horner<most_terms><<<count / 256, 256>>>(second, 2);

  double sum = sum_on_host(first, count) + sum_on_host(second, count);
  std::printf("the mean is %.3f\n", sum / count / 2);
  return sum > 1.99 * count ? 0 : 1;
}
