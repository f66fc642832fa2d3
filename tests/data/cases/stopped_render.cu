// A short set-up kernel, then one that runs for seconds, during which the program is stopped.
#include <csignal>
#include <unistd.h>
extern "C" __global__ void set_up(float* p) { for (int i = 0; i < threadIdx.x; ++i) p[threadIdx.x] += __sinf(p[i]); }
extern "C" __global__ void render(float* p) {
  for (const long long end = clock64() + 6'000'000'000; clock64() < end;) p[0] += 1;
}
int main() {
  float* p; cudaMalloc(&p, 4096);
  set_up<<<1, 32>>>(p);
  render<<<1, 32>>>(p);
  sleep(1);
  raise(SIGINT);
}
