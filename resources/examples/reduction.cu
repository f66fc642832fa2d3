// Sums an array, before and after a fix.
#include "example.cuh"

constexpr int block_size = 256;

// At each step, half as many threads add as at the one before.
__global__ void reduce_before(const float* in, float* out) {
  __shared__ float partial[block_size];
  int t = threadIdx.x;
  partial[t] = in[blockIdx.x * block_size + t];
  __syncthreads();

  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    if (t % (2 * stride) == 0) {
      partial[t] += partial[t + stride];
    }
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

// Each warp adds in its registers, so no thread has to sit out.
__global__ void reduce_after(const float* in, float* out) {
  int t = threadIdx.x;
  float sum = in[blockIdx.x * block_size + t];

  for (int stride = 16; stride > 0; stride /= 2) {
    sum += __shfl_xor_sync(0xffffffff, sum, stride);
  }
  if (t % 32 == 0) atomicAdd(&out[blockIdx.x], sum);
}

int main() {
  const int blocks = 4096;
  const int count = blocks * block_size;
  float* in = to_device(std::vector<float>(count, 1));
  float* out = to_device(std::vector<float>(blocks));

  reduce_before<<<blocks, block_size>>>(in, out);
  double before = sum_on_host(out, blocks);
  check(cudaMemset(out, 0, blocks * sizeof(float)));
  reduce_after<<<blocks, block_size>>>(in, out);
  double after = sum_on_host(out, blocks);
  std::printf("sums: %.0f and %.0f\n", before, after);
  return before == count && after == count ? 0 : 1;
}
