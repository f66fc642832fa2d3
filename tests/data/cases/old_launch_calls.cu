// Build with -lcuda. Right answer: 448, from three launches of `counted` and one of `on_all_devices`.
#define CUDA_ENABLE_DEPRECATED
#include <cstdio>
#include <cuda.h>
extern "C" __global__ void counted(int* p) { atomicAdd(p, 1); }
extern "C" __global__ void on_all_devices(int* p) { atomicAdd(p, 1); }
int main() {
  int *d, r; cudaMalloc(&d, 4); cudaMemset(d, 0, 4);
  CUfunction f, g; cudaGetFuncBySymbol(&f, (void*)counted); cudaGetFuncBySymbol(&g, (void*)on_all_devices);
  CUstream s; cuStreamCreate(&s, 0);
  cuFuncSetBlockShape(f, 64, 1, 1); cuParamSetv(f, 0, &d, sizeof d); cuParamSetSize(f, sizeof d);
  cuLaunch(f); cuLaunchGrid(f, 2, 1); cuLaunchGridAsync(f, 1, 3, s);
  void* args[] = {&d};
  CUDA_LAUNCH_PARAMS part = {g, 2, 1, 1, 32, 1, 1, 0, s, args};
  cuLaunchCooperativeKernelMultiDevice(&part, 1, 0);
  cudaError_t e = cudaMemcpy(&r, d, 4, cudaMemcpyDeviceToHost);
  printf("%d %s\n", r, cudaGetErrorName(e));
}
