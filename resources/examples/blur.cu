// A blur whose tile is sized for the largest radius that it supports.
// That leaves room for few blocks on a multiprocessor.
#include "example.cuh"

constexpr int threads = 128;

template <int MaxRadius>
__global__ void blur(const float* in, float* out, int radius) {
  __shared__ float tile[threads + 2 * MaxRadius];
  int first = blockIdx.x * threads;
  for (int i = threadIdx.x; i < threads + 2 * radius; i += threads) {
    tile[i] = in[first + i];
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * radius; ++k) sum += tile[threadIdx.x + k];
  out[first + threadIdx.x] = sum / (2 * radius + 1);
}

int main() {
  const int count = 1 << 21;
  const int radius = 16;
  float* in = to_device(std::vector<float>(count + 2 * radius, 1));
  for (auto kernel : {blur<6000>, blur<16>}) {
    float* out = to_device(std::vector<float>(count));
    kernel<<<count / threads, threads>>>(in, out, radius);
    if (sum_on_host(out, count) != count) return 1;
  }
  std::printf("blurred twice\n");
}
