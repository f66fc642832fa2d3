// The pairs on which the forecast is judged. They were written after it was settled, and it must not be tuned on them.
#include "pairs.cuh"

__host__ INLINE unsigned scramble(unsigned v) {
  v = (v ^ v >> 16) * 0x7feb352du;
  return v ^ v >> 15;
}

__host__ INLINE int collatz_steps(unsigned long long v) {
  int steps = 0;
  for (; v != 1; ++steps)
    v = v % 2 != 0 ? 3 * v + 1 : v / 2;
  return steps;
}
BOTH(loop__collatz, (float* out, const int* start), out[thread()] = collatz_steps(start[thread()]))

INLINE void forces(float* out, const int* count, const float4* position) {
  const float4 own = position[thread()];
  float force = 0;
#pragma unroll 1
  for (int k = 1; k <= count[thread()]; ++k) {
    const float4 other = position[thread() + k];
    const float x = own.x - other.x, y = own.y - other.y, z = own.z - other.z;
    const float inverse = rsqrtf(x * x + y * y + z * z + 1);
    force += other.w * inverse * inverse * inverse;
  }
  out[thread()] = force;
}
BOTH(loop__neighbours, (float* out, const int* count, const float4* position), forces(out, count, position))

INLINE void series(float* out, const int* terms) {
  double term = 1 + out[thread()] * 1e-9, sum = 0;
#pragma unroll 1
  for (int k = terms[thread()]; k > 0; --k) {
    for (int i = 0; i < 4; ++i) sum += term *= 0.999;
  }
  out[thread()] = sum;
}
BOTH(loop__series, (float* out, const int* terms), series(out, terms))
BOTH(loop__series_in_one_wave, (float* out, const int* terms), series(out, terms))

INLINE void shade(float* out, const int* material) {
  float x = out[thread()];
#pragma unroll 1
  for (int bounce = 0; bounce < 16; ++bounce) {
    if (material[thread()] == 0) {
      for (int i = 0; i < 4; ++i) x = __sinf(x) + __cosf(x);
    } else {
      x = grind<40>(x);
    }
  }
  out[thread()] = x;
}
BOTH(branch__materials, (float* out, const int* material), shade(out, material))

INLINE void two_hashes(float* out, int shift) {
  unsigned v = thread();
  if ((threadIdx.x >> shift & 1) != 0) {
#pragma unroll 4
    for (int i = 0; i < 128; ++i) v = scramble(v);
  } else {
#pragma unroll 4
    for (int i = 0; i < 64; ++i) v = scramble(v + i) + 7;
  }
  out[thread()] = v;
}
BOTH(branch__odd_lanes, (float* out, int shift), two_hashes(out, shift))

INLINE void blend(float4* out, const float4* in, const int* which) {
  float4 v = in[thread()];
  if (which[thread()] != 0) {
    v.x = grind<20>(v.x), v.y = grind<20>(v.y);
  } else {
    v.z = grind<20>(v.z, 0.5f), v.w = grind<20>(v.w, 0.5f);
  }
  out[thread()] = v;
}
BOTH(branch__blend, (float4* out, const float4* in, const int* which), blend(out, in, which))

INLINE float orbit(float x) {
#pragma unroll 4
  for (int i = 0; i < 100; ++i) x += 0.1f * __sinf(x);
  return x;
}
KERNEL early_exit__particles_before(float* out, const int* is_alive) {
  if (is_alive[thread()] == 0) return;
  out[thread()] = orbit(out[thread()]);
}
KERNEL early_exit__particles_after(float* out, const int* list, int count) {
  if (thread() >= count) return;
  out[list[thread()]] = orbit(out[list[thread()]]);
}

INLINE void hash_long(float* out) {
  unsigned v = thread();
#pragma unroll 8
  for (int i = 0; i < 512; ++i) v = scramble(v);
  out[thread()] = v;
}
BOTH(partial_warp__hashes, (float* out), hash_long(out))

INLINE void add_rows(double2* out, const double2* in, int count) {
  const double2 one = in[thread()], other = in[count + thread()];
  out[thread()] = {one.x + other.x, one.y + other.y};
}
BOTH(partial_warp__sums, (double2* out, const double2* in, int count), add_rows(out, in, count))

INLINE void damp(float* out, bool is_edge, bool may_skip) {
  unsigned v = thread();
  float x = out[thread()];
#pragma unroll 1
  for (int k = 0; k < 32; ++k) {
    v = scramble(scramble(v));
    if (!may_skip || is_edge) x = grind_if<24>(is_edge, x);
  }
  out[thread()] = x + v;
}
KERNEL predication__edges_before(float* out, const int* is_edge) { damp(out, is_edge[thread()] != 0, false); }
KERNEL predication__edges_after(float* out, const int* is_edge) { damp(out, is_edge[thread()] != 0, true); }

// A times the transpose of B.
template <int Pitch>
INLINE void multiply(float* out, const float* in, int size) {
  __shared__ float a[16][16], b[16][Pitch];
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const int down = blockIdx.x / (size / 16) * 16, across = blockIdx.x % (size / 16) * 16;
  float sum = 0;
  for (int tile = 0; tile < size; tile += 16) {
    a[y][x] = in[(down + y) * size + tile + x];
    b[y][x] = in[(size + across + y) * size + tile + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a[y][k] * b[x][k];
    __syncthreads();
  }
  out[(down + y) * size + across + x] = sum;
}
KERNEL bank_conflict__product_before(float* out, const float* in, int size) { multiply<16>(out, in, size); }
KERNEL bank_conflict__product_after(float* out, const float* in, int size) { multiply<17>(out, in, size); }

INLINE void pair_sums(float4* out, const float4* in, int step, int gap) {
  __shared__ float staged[512];
  const float4 v = in[thread()];
  staged[threadIdx.x * step] = v.x, staged[threadIdx.x * step + gap] = v.y;
  __syncthreads();
  const int other = 255 - threadIdx.x;
  out[thread()] = {staged[other * step], staged[other * step + gap], v.z, v.w};
}
BOTH(bank_conflict__staging, (float4* out, const float4* in, int step, int gap), pair_sums(out, in, step, gap))

INLINE void dot(float* out, const float* in, int size, int row, int column) {
  float sum = 0;
#pragma unroll 4
  for (int k = 0; k < size; ++k)
    sum += in[row * size + k] * in[(size + k) * size + column];
  out[row * size + column] = sum;
}
KERNEL scattered_access__product_before(float* out, const float* in, int size) { dot(out, in, size, thread() % size, thread() / size); }
KERNEL scattered_access__product_after(float* out, const float* in, int size) { dot(out, in, size, thread() / size, thread() % size); }

INLINE void move(float* data, int per_item, int per_field) {
  float* own = data + thread() * per_item;
  own[0] += 0.1f * own[per_field];
}
BOTH(scattered_access__structs, (float* data, int per_item, int per_field), move(data, per_item, per_field))
BOTH(scattered_access__under_arithmetic, (float* out, const float* in, int step), out[thread()] = orbit(in[thread() * step]))

KERNEL local_memory__counts_before(float* out, int rounds) {
  int counts[8] = {};
  unsigned v = thread();
#pragma unroll 2
  for (int k = 0; k < rounds; ++k)
    ++counts[(v = scramble(v)) % 8];
  out[thread()] = counts[0] * counts[3] + counts[1] * counts[2] + counts[4] * counts[7] + counts[5] * counts[6];
}
KERNEL local_memory__counts_after(float* out, int rounds) {
  int counts[8] = {};
  unsigned v = thread();
#pragma unroll 2
  for (int k = 0; k < rounds; ++k) {
    v = scramble(v);
    for (int i = 0; i < 8; ++i) counts[i] += v % 8 == i;
  }
  out[thread()] = counts[0] * counts[3] + counts[1] * counts[2] + counts[4] * counts[7] + counts[5] * counts[6];
}

INLINE void look_up(float* out, const int* next) { out[thread()] = next[next[next[thread()] % 65536] % 65536]; }
BOTH(low_occupancy__lookups, (float* out, const int* next), look_up(out, next))

INLINE void many_sines(float* out) {
  float a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 4
  for (int k = 0; k < 128; ++k) a = __sinf(a), b = __sinf(b), c = __sinf(c), d = __sinf(d);
  out[thread()] = a + b + c + d;
}
BOTH(low_occupancy__sines, (float* out), many_sines(out))

INLINE void walk(float* out) {
  unsigned a = thread(), b = a + 1;
#pragma unroll 8
  for (int i = 0; i < 4096; ++i) a = scramble(a), b = scramble(b);
  out[thread()] = a ^ b;
}
BOTH(small_grid__walks, (float* out), walk(out))

INLINE void follow(float* out, const int* next) {
  int at = thread();
#pragma unroll 1
  for (int k = 0; k < 1000; ++k) at = next[at % 65536 / 32 * 32 + threadIdx.x % 32];
  out[thread()] = at;
}
BOTH(small_grid__chains, (float* out, const int* next), follow(out, next))

int main(int arguments, char**) {
  times_itself = arguments > 1;
  constexpr int m = 1 << 20;
  float* out = zeros(128 * m);
  float* in = zeros(128 * m);

  auto starts = numbers(2 * m, [](int) { return 1 + random_below(1000000); });
  const int* mixed = on_gpu(starts);
  std::vector<int> steps(1000001);
  for (int i = 1; i <= 1000000; ++i) steps[i] = collatz_steps(i);
  std::sort(starts.begin(), starts.end(), [&](int one, int other) { return steps[one] > steps[other]; });
  const int* in_order = on_gpu(starts);
  PAIR(loop__collatz, RUN(m / 128, 256, out, mixed), RUN(m / 128, 256, out, in_order))
  const auto counts = numbers(2 * m, [](int) { return 8 + random_below(56); });
  mixed = on_gpu(counts), in_order = on_gpu(sorted(counts));
  PAIR(loop__neighbours, RUN(m / 128, 256, out, mixed, (float4*)in), RUN(m / 128, 256, out, in_order, (float4*)in))
  const auto terms = numbers(m, [](int) { return random_below(24) * random_below(24); });
  mixed = on_gpu(terms), in_order = on_gpu(sorted(terms));
  PAIR(loop__series, RUN(m / 256, 256, out, mixed), RUN(m / 256, 256, out, in_order))
  const auto long_terms = numbers(264 * 64, [](int) { return 1000 + random_below(4000); });
  mixed = on_gpu(long_terms), in_order = on_gpu(sorted(long_terms));
  PAIR(loop__series_in_one_wave, RUN(264, 64, out, mixed), RUN(264, 64, out, in_order))

  mixed = on_gpu(numbers(16 * m, [](int) { return random_below(2); }));
  in_order = on_gpu(numbers(16 * m, [](int i) { return i / 128 % 2; }));
  PAIR(branch__materials, RUN(m / 64, 256, out, mixed), RUN(m / 64, 256, out, in_order))
  PAIR(branch__odd_lanes, RUN(m / 64, 256, out, 0), RUN(m / 64, 256, out, 7))
  PAIR(branch__blend, RUN(m / 16, 256, (float4*)out, (float4*)in, mixed), RUN(m / 16, 256, (float4*)out, (float4*)in, in_order))

  const auto alive = numbers(8 * m, [](int) { return random_below(5) < 2; });
  std::vector<int> living;
  for (int i = 0; i < 8 * m; ++i) if (alive[i]) living.push_back(i);
  const int *is_alive = on_gpu(alive), *list = on_gpu(living), count = living.size();
  PAIR(early_exit__particles, RUN(m / 32, 256, out, is_alive), RUN(count / 256 + 1, 256, out, list, count))
  PAIR(partial_warp__hashes, RUN(32768, 40, out), RUN(8192, 160, out))
  PAIR(partial_warp__sums, RUN(65536, 144, (double2*)out, (double2*)in, 16 * m), RUN(73728, 128, (double2*)out, (double2*)in, 16 * m))
  mixed = on_gpu(numbers(4 * m, [](int) { return random_below(8) == 0; }));
  in_order = on_gpu(numbers(4 * m, [](int i) { return i / 1024 % 8 == 0; }));
  PAIR(predication__edges, RUN(m / 64, 256, out, mixed), RUN(m / 64, 256, out, in_order))

  PAIR(bank_conflict__product, RUN(4096, 256, out, in, 1024), RUN(4096, 256, out, in, 1024))
  PAIR(bank_conflict__staging, RUN(m / 16, 256, (float4*)out, (float4*)in, 2, 1), RUN(m / 16, 256, (float4*)out, (float4*)in, 1, 256))
  PAIR(scattered_access__product, RUN(4096, 256, out, in, 1024), RUN(4096, 256, out, in, 1024))
  PAIR(scattered_access__structs, RUN(m / 16, 256, out, 6, 3), RUN(m / 16, 256, out, 1, 16 * m))
  PAIR(scattered_access__under_arithmetic, RUN(m / 32, 256, out, in, 4), RUN(m / 32, 256, out, in, 1))
  PAIR(local_memory__counts, RUN(m / 256, 256, out, 256), RUN(m / 256, 256, out, 256))

  const int* next = on_gpu(numbers(16 * m, [](int i) { return (i + 4096) % 65536; }));
  PAIR(low_occupancy__lookups, RUN_WITH_SHARED(m / 16, 256, 100000, out, next), RUN(m / 16, 256, out, next))
  PAIR(low_occupancy__sines, RUN_WITH_SHARED(8448, 256, 100000, out), RUN(8448, 256, out))
  PAIR(small_grid__walks, RUN(22, 768, out), RUN(132, 128, out))
  PAIR(small_grid__chains, RUN(24, 256, out, next), RUN(96, 64, out, next))
}
