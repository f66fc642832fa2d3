// The kernels whose names start with "waits" could wait for other work. Those with "may" only look a little like it.
__device__ __noinline__ int peek(volatile int* flag) { return *flag; }
__device__ __noinline__ int is_set(int* flag) { return peek(flag) > 0 ? 1 : 0; }
__device__ __noinline__ int is_positive(int* value) { return *value > 0 ? 1 : 0; }
__device__ __noinline__ void wait_for(int* flag) {
  while (is_set(flag) == 0) __nanosleep(10);
}
__device__ int (*checks[2])(int*) = {is_set, is_positive};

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

__global__ void waits_two_calls_down(int* flag) { wait_for(flag); }

__global__ void waits_through_a_pointer(int* flag, int check) {
  while (checks[check](flag) == 0) __nanosleep(10);
}

__global__ void peeks_once(int* flag, int* out) { *out = is_set(flag); }

__global__ void calls_in_a_loop(int* values, int n) {
  for (int i = 0; i < n; ++i) values[i] = is_positive(values + i);
}

__global__ void waits_for_a_peer_in_cutlass(volatile int* flag) {
  while (*flag == 0) __nanosleep(10);
}

__global__ void cutlass_passes_results_between_blocks(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(10);
}

__global__ void waits_on_one_address_in_l2(int* flag) {
  int value = 0;
  while (value == 0) asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(value) : "l"(flag));
}

__global__ void may_read_past_l1(const int* in, int* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] += __ldcg(in + i);
}

__global__ void may_wait_through_l1(const int* flag) {
  while (__ldca(flag) == 0) __nanosleep(10);
}

__global__ void follows_a_list(const int* next, int* out) {
  int at = threadIdx.x;
  while (next[at] != 0) at = next[at];
  out[threadIdx.x] = at;
}

__global__ void reads_through_l1(const int* in, int* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] += __ldca(in + i);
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
