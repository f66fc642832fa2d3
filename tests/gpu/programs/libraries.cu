// Thrust, CUB and cuBLAS.
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

struct Scramble {
  __device__ int operator()(int value) const { return value * 7919 % 1009; }
};

int main() {
  thrust::device_vector<int> values(1000);
  thrust::sequence(values.begin(), values.end());
  thrust::transform(values.begin(), values.end(), values.begin(), Scramble());
  thrust::sort(values.begin(), values.end(), [] __device__(int a, int b) { return a % 100 < b % 100; });

  thrust::device_vector<int> sums(1000);
  thrust::device_vector<char> scratch(1 << 20);
  std::size_t bytes = scratch.size();
  cub::DeviceReduce::Sum(scratch.data().get(), bytes, values.begin(), sums.begin(), 1000);
  cub::DeviceScan::InclusiveSum(scratch.data().get(), bytes, values.begin(), sums.begin(), 1000);
  cub::DeviceRadixSort::SortKeys(scratch.data().get(), bytes, values.data().get(), sums.data().get(), 1000);

  constexpr int side = 100;
  const float one = 1;
  const thrust::device_vector<float> ones(side * side, one);
  thrust::device_vector<float> product(side * side);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, ones.data().get(), side, ones.data().get(), side,
              &one, product.data().get(), side);
  return product[0] == side ? 0 : 1;
}
