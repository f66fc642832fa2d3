// The kernels whose names start with "waits" could wait for other work. Those with "may" only look a little like it.
__device__ __noinline__ int peek(volatile int* flag) { return *flag; }

extern "C" {

__global__ void waits_on_volatile(volatile int* flag) {
  while (*flag == 0) __nanosleep(10);
}

__global__ void waits_on_atomic(int* flag) {
  while (atomicAdd(flag, 0) == 0) __nanosleep(10);
}

__global__ void waits_on_generic_lock(int** lock) {
  while (atomicCAS(*lock, 0, 1) != 0) __nanosleep(10);
}

__global__ void waits_on_exchange(int* lock) {
  while (atomicExch(lock, 1) != 0) __nanosleep(10);
}

__global__ void waits_on_float(float* flag) {
  while (atomicAdd(flag, 0.0F) == 0) __nanosleep(10);
}

__global__ void waits_on_generic_float(float** flag) {
  while (atomicAdd(*flag, 0.0F) == 0) __nanosleep(10);
}

__global__ void may_append(int* next, int* out, int n) {
  for (int i = 0; i < n; ++i) out[atomicAdd(next, 1)] = i;
}

__global__ void waits_past_the_cache(const int* flag) {
  while (__ldcv(flag) == 0) __threadfence();
}

__global__ void waits_in_callee(int* flag) {
  while (peek(flag) == 0) __nanosleep(10);
}

__global__ void waits_for_a_peer_in_cutlass(volatile int* flag) {
  while (*flag == 0) __nanosleep(10);
}

__global__ void cutlass_passes_results_between_blocks(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(10);
}

__global__ void sums(const int* __restrict__ in, int* out, int n) {
  for (int i = 0; i < n; ++i) out[i] += in[i];
}

__global__ void counts(const int* in, int* bins, int n) {
  for (int i = 0; i < n; ++i) atomicAdd(bins + in[i], 1);
}

__global__ void takes_a_ticket(int* next, int* out, int n) {
  const int ticket = atomicAdd(next, 1);
  for (int i = 0; i < n; ++i) out[i] += ticket;
}
}
