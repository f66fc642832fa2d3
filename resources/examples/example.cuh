// Host helpers for the examples.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <typename T>
T* to_device(const std::vector<T>& values) {
  T* copy = nullptr;
  check(cudaMalloc(&copy, values.size() * sizeof(T)));
  check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T),
                   cudaMemcpyHostToDevice));
  return copy;
}

template <typename T>
double sum_on_host(const T* values, int count) {
  std::vector<T> copy(count);
  check(cudaGetLastError());
  check(cudaMemcpy(copy.data(), values, count * sizeof(T),
                   cudaMemcpyDeviceToHost));
  double sum = 0;
  for (const T value : copy) sum += value;
  return sum;
}
