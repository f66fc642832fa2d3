// Sparse matrix times vector, in CSR form. As in a graph of links,
// most rows are short and a few are very long.
#include <algorithm>
#include <random>

#include "../example.cuh"

struct Matrix {
  int rows;
  const int* row_start;
  const int* column;
  const float* value;
};

// A warp shares one row, so a long row takes a 32nd of the trips.
__global__ void multiply(Matrix a, const float* x, float* y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  if (row >= a.rows) return;

  int first = a.row_start[row];
  int end = a.row_start[row + 1];
  float sum = 0;
#pragma unroll 1
  for (int k = first + lane; k < end; k += 32) {
    sum += a.value[k] * x[a.column[k]];
  }
  for (int step = 16; step > 0; step /= 2) {
    sum += __shfl_down_sync(~0u, sum, step);
  }
  if (lane == 0) y[row] = sum;
}

int main() {
  const int rows = 50000;
  std::mt19937 random(1);
  std::vector<int> row_start{0};
  std::vector<int> column;
  for (int row = 0; row < rows; ++row) {
    int length = 2 + 2000 / (1 + random() % 1000);
    while (length-- > 0) column.push_back(random() % rows);
    row_start.push_back(column.size());
  }

  Matrix a{rows, to_device(row_start), to_device(column),
           to_device(std::vector<float>(column.size(), 1))};
  float* x = to_device(std::vector<float>(rows, 1));
  float* y = to_device(std::vector<float>(rows));
  multiply<<<(rows + 7) / 8, 256>>>(a, x, y);

  double sum = sum_on_host(y, rows);
  std::printf("%.0f of %zu entries summed\n", sum, column.size());
  return sum == column.size() ? 0 : 1;
}
