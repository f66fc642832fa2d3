// Three ways to transpose a matrix. The first scatters its stores,
// the second trades that for bank conflicts, and the third has neither.
#include "example.cuh"

constexpr int size = 2048;

// Neighbouring threads write 8 kB apart.
__global__ void direct(const float* in, float* out) {
  int x = blockIdx.x * 32 + threadIdx.x;
  for (int row = threadIdx.y; row < 32; row += blockDim.y) {
    int y = blockIdx.y * 32 + row;
    float value = in[y * size + x];
    out[x * size + y] = value;
  }
}

// With a width of 32, a tile's column lies in one bank.
template <int Width>
__global__ void tiled(const float* in, float* out) {
  __shared__ float tile[32][Width];
  int left = blockIdx.x * 32;
  int top = blockIdx.y * 32;
  for (int row = threadIdx.y; row < 32; row += blockDim.y) {
    tile[row][threadIdx.x] =
        in[(top + row) * size + left + threadIdx.x];
  }
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += blockDim.y) {
    float value = tile[threadIdx.x][row];
    out[(left + row) * size + top + threadIdx.x] = value;
  }
}

int main() {
  std::vector<float> matrix(size * size);
  std::fill_n(matrix.begin(), size, 1);
  float* in = to_device(matrix);
  for (auto kernel : {direct, tiled<32>, tiled<33>}) {
    float* out = to_device(matrix);
    kernel<<<dim3(size / 32, size / 32), dim3(32, 8)>>>(in, out);
    // The row of ones is now a column.
    if (sum_on_host(out, size) != 1) return 1;
  }
  std::printf("transposed three times\n");
}
