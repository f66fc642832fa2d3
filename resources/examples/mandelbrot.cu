// Draws a part of the Mandelbrot set's edge, where neighbouring
// pixels need very different numbers of steps.
#include "example.cuh"

constexpr int max_steps = 1000;

__device__ int steps_to_escape(float cx, float cy) {
  float x = 0, y = 0;
  int steps = 0;
  while (steps < max_steps && x * x + y * y < 4) {
    float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next_x;
    ++steps;
  }
  return steps;
}

__global__ void mandelbrot(float* image, int side, float scale) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= side || row >= side) return;

  int steps =
      steps_to_escape(-0.76f + column * scale, 0.08f + row * scale);
  float shade = 0;
  if (steps < max_steps) shade = __log2f(steps) / 10;
  image[row * side + column] = shade;
}

int main() {
  const int side = 500;
  float* image = to_device(std::vector<float>(side * side));
  dim3 block(32, 8);
  dim3 grid((side + 31) / 32, (side + 7) / 8);
  mandelbrot<<<grid, block>>>(image, side, 0.04f / side);

  double sum = sum_on_host(image, side * side);
  std::printf("mean shade %.3f\n", sum / (side * side));
}
