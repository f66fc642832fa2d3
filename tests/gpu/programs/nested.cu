// A kernel that launches another.
extern "C" __global__ void child(int* out) { out[threadIdx.x] = 1; }
extern "C" __global__ void parent(int* out) {
  if (threadIdx.x == 0) child<<<1, 64>>>(out);
}

int main() {
  int* out = nullptr;
  cudaMalloc(&out, 8192);
  parent<<<1, 32>>>(out);
  return cudaDeviceSynchronize();
}
