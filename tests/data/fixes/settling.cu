// The pairs on which the forecast was settled.
#include "pairs.cuh"

KERNEL loop__rows_before(float* y, const int* start, const int* column, const float* value, const float* x) {
  const int row = thread();
  float sum = 0;
  for (int k = start[row]; k < start[row + 1]; ++k)
    sum += value[k] * x[column[k]];
  y[row] = sum;
}
KERNEL loop__rows_after(float* y, const int* start, const int* column, const float* value, const float* x) {
  const int row = thread();
  const int first = start[row], end = start[row + 1];
  float sum = 0;
  for (int k = first; k < end && end - first <= 32; ++k) sum += value[k] * x[column[k]];
  for (unsigned rest = __ballot_sync(~0u, end - first > 32); rest != 0; rest &= rest - 1) {
    const int lane = __ffs(rest) - 1;
    const int until = __shfl_sync(~0u, end, lane);
    float part = 0;
    for (int k = __shfl_sync(~0u, first, lane) + threadIdx.x % 32; k < until; k += 32) part += value[k] * x[column[k]];
    for (int step = 16; step > 0; step /= 2) part += __shfl_xor_sync(~0u, part, step);
    if (lane == threadIdx.x % 32) sum = part;
  }
  y[row] = sum;
}

template <int Steps>
INLINE void uneven(float* out, const int* trips) {
  float x = out[thread()];
#pragma unroll 1
  for (int k = trips[thread()]; k > 0; --k)
    x = grind<Steps>(x);
  out[thread()] = x;
}
BOTH(loop__arithmetic, (float* out, const int* trips), uneven<16>(out, trips))
BOTH(loop__one_wave, (float* out, const int* trips), uneven<16>(out, trips))
BOTH(loop__streaming, (float* out, const int* trips), uneven<2>(out, trips))

INLINE void chase(float* out, const int* trips, const int* next) {
  int at = thread();
#pragma unroll 1
  for (int k = trips[thread()]; k > 0; --k)
    at = next[at];
  out[thread()] = at;
}
BOTH(loop__chasing, (float* out, const int* trips, const int* next), chase(out, trips, next))

template <int Steps>
INLINE void cases(float* out, const int* which) {
  float x = out[thread()];
  if (which[thread()] == 0) {
    x = grind<Steps>(x, 0.5f);
    out[thread()] = __sinf(x);
  } else {
    x = grind<Steps>(x + 1, 0.25f);
    out[thread()] = __expf(x) + __logf(x);
  }
}
BOTH(branch__arithmetic, (float* out, const int* which), cases<500>(out, which))
BOTH(branch__streaming, (float* out, const int* which), cases<12>(out, which))

INLINE void rare(float* out, const int* which) {
  float x = grind<300>(out[thread()]);
  if (which[thread()] != 0)
    x = grind<200>(x, 0.5f);
  out[thread()] = x;
}
BOTH(branch__rare, (float* out, const int* which), rare(out, which))

KERNEL early_exit__sparse_before(float* out, const int* has_work) {
  if (has_work[thread()] == 0) return;
  out[thread()] = grind<800>(out[thread()]);
}
KERNEL early_exit__sparse_after(float* out, const int* list, int count) {
  if (thread() >= count) return;
  out[list[thread()]] = grind<800>(out[list[thread()]]);
}

KERNEL early_exit__streaming_before(float* out, const int* has_work) {
  if (has_work[thread()] == 0) return;
  out[thread()] = grind<8>(out[thread()]);
}
KERNEL early_exit__streaming_after(float* out, const int* list, int count) {
  if (thread() >= count) return;
  out[list[thread()]] = grind<8>(out[list[thread()]]);
}

BOTH(partial_warp__arithmetic, (float* out), out[thread()] = grind<1000>(out[thread()]))
BOTH(partial_warp__streaming, (float4* out, const float4* in), out[thread()] = in[thread()])

INLINE void update(float* out, bool is_on, bool may_skip) {
  float x = out[thread()], y = x + 1;
#pragma unroll 1
  for (int k = 0; k < 16; ++k) {
    x = grind<16>(x);
    if (!may_skip || is_on) y = grind_if<32>(is_on, y);
  }
  out[thread()] = x + y;
}
KERNEL predication__update_before(float* out, const int* is_on) { update(out, is_on[thread()] != 0, false); }
KERNEL predication__update_after(float* out, const int* is_on) { update(out, is_on[thread()] != 0, true); }

template <int Pitch, int Steps>
INLINE void columns(float* out) {
  __shared__ float tile[32 * 33];
  for (int i = threadIdx.x; i < 32 * 33; i += blockDim.x) tile[i] = i;
  __syncthreads();
  float sum = 0;
#pragma unroll 8
  for (int k = 0; k < 128; ++k)
    sum += grind<Steps>(((volatile float*)tile)[threadIdx.x % 32 * Pitch + k % 32]);
  out[thread()] = sum;
}
KERNEL bank_conflict__columns_before(float* out) { columns<32, 4>(out); }
KERNEL bank_conflict__columns_after(float* out) { columns<33, 4>(out); }
KERNEL bank_conflict__four_way_before(float* out) { columns<4, 8>(out); }
KERNEL bank_conflict__four_way_after(float* out) { columns<5, 8>(out); }
KERNEL bank_conflict__hidden_before(float* out) { columns<2, 24>(out); }
KERNEL bank_conflict__hidden_after(float* out) { columns<3, 24>(out); }

template <int Pitch>
INLINE void transpose(float* out, const float* in, int size) {
  __shared__ float tile[32][Pitch];
  const int x = threadIdx.x % 32, across = blockIdx.x % (size / 32) * 32, down = blockIdx.x / (size / 32) * 32;
  for (int y = threadIdx.x / 32, i = 0; i < 4; ++i, y += 8) tile[y][x] = in[(down + y) * size + across + x];
  __syncthreads();
  for (int y = threadIdx.x / 32, i = 0; i < 4; ++i, y += 8) out[(across + y) * size + down + x] = tile[x][y];
}
KERNEL bank_conflict__transpose_before(float* out, const float* in, int size) { transpose<32>(out, in, size); }
KERNEL bank_conflict__transpose_after(float* out, const float* in, int size) { transpose<33>(out, in, size); }

KERNEL scattered_access__transpose_before(float* out, const float* in, int size) {
  const int x = threadIdx.x % 32, across = blockIdx.x % (size / 32) * 32, down = blockIdx.x / (size / 32) * 32;
  for (int y = threadIdx.x / 32, i = 0; i < 4; ++i, y += 8)
    out[(across + x) * size + down + y] = in[(down + y) * size + across + x];
}
KERNEL scattered_access__transpose_after(float* out, const float* in, int size) { transpose<33>(out, in, size); }

KERNEL scattered_access__one_field_before(float* out, const float* in) { out[thread()] = in[8 * thread()] + 1; }
KERNEL scattered_access__one_field_after(float* out, const float* in) { out[thread()] = in[thread()] + 1; }

KERNEL scattered_access__all_fields_before(float* out, const float3* in) {
  const float3 v = in[thread()];
  out[thread()] = v.x * v.x + v.y * v.y + v.z * v.z;
}
KERNEL scattered_access__all_fields_after(float* out, const float* in, int count) {
  const float3 v{in[thread()], in[count + thread()], in[2 * count + thread()]};
  out[thread()] = v.x * v.x + v.y * v.y + v.z * v.z;
}

BOTH(scattered_access__misaligned, (float* out, const float* in), out[thread()] = in[thread()] + 1)

INLINE void row_sums(float* out, const float* in, int per_thread, int per_step) {
  float sum = 0;
#pragma unroll 4
  for (int k = 0; k < 256; ++k)
    sum += in[thread() * per_thread + k * per_step];
  out[thread()] = sum;
}
BOTH(scattered_access__row_sums, (float* out, const float* in, int a, int b), row_sums(out, in, a, b))

KERNEL local_memory__window_before(float* out, int rounds) {
  float window[8];
  for (int i = 0; i < 8; ++i) window[i] = out[thread()] + i;
#pragma unroll 1
  for (int k = 0; k < rounds; ++k)
    window[k % 8] = window[(k + 1) % 8] * 0.5f + window[(k + 5) % 8];
  out[thread()] = window[0];
}
KERNEL local_memory__window_after(float* out, int rounds) {
  float window[8];
  for (int i = 0; i < 8; ++i) window[i] = out[thread()] + i;
#pragma unroll 1
  for (int k = 0; k < rounds; k += 8) {
#pragma unroll
    for (int i = 0; i < 8; ++i) window[i] = window[(i + 1) % 8] * 0.5f + window[(i + 5) % 8];
  }
  out[thread()] = window[0];
}

KERNEL local_memory__lookup_before(float* out, const int* which) {
  float table[128];
  for (int i = 0; i < 4; ++i) table[i] = 0;
  table[which[thread()]] = 1;
  table[which[thread() + 1]] += out[thread()];
  out[thread()] = grind<1000>(table[0] + 2 * table[1] + 3 * table[2] + 4 * table[3]);
}
KERNEL local_memory__lookup_after(float* out, const int* which) {
  out[thread()] = grind<1000>(which[thread()] + 1 + (which[thread() + 1] + 1) * out[thread()]);
}

BOTH(low_occupancy__streaming, (float* out, const float* in), out[thread()] = in[thread()] + 1)

INLINE void four_chains(float* out) {
  float a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 1
  for (int k = 0; k < 64; ++k) a = grind<16>(a), b = grind<16>(b), c = grind<16>(c), d = grind<16>(d);
  out[thread()] = a + b + c + d;
}
BOTH(low_occupancy__arithmetic, (float* out), four_chains(out))

INLINE void one_chain(float* out, int rounds) {
  float x = out[thread()];
#pragma unroll 1
  for (int k = 0; k < rounds; ++k) x = grind<64>(x);
  out[thread()] = x;
}
BOTH(small_grid__large_blocks, (float* out, int rounds), one_chain(out, rounds))
BOTH(small_grid__few_warps, (float* out, int rounds), one_chain(out, rounds))

int main(int arguments, char**) {
  times_itself = arguments > 1;
  constexpr int m = 1 << 20;
  float* out = zeros(64 * m);
  float* in = zeros(128 * m);

  const auto lengths = numbers(m, [](int) { return random_below(100) == 0 ? 200 + random_below(800) : 1 + random_below(8); });
  std::vector<int> starts(m + 1);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
  const int* start = on_gpu(starts);
  const int* column = on_gpu(numbers(starts.back(), [](int i) { return (i / 8 + random_below(64)) % m; }));
  PAIR(loop__rows, RUN(m / 256, 256, out, start, column, in, in + 64 * m), RUN(m / 256, 256, out, start, column, in, in + 64 * m))

  const auto trips = numbers(m, [](int) { return random_below(256); });
  const int *mixed = on_gpu(trips), *in_order = on_gpu(sorted(trips));
  PAIR(loop__arithmetic, RUN(m / 256, 256, out, mixed), RUN(m / 256, 256, out, in_order))
  const auto long_trips = numbers(132 * 128, [](int) { return random_below(8192); });
  mixed = on_gpu(long_trips), in_order = on_gpu(sorted(long_trips));
  PAIR(loop__one_wave, RUN(132, 128, out, mixed), RUN(132, 128, out, in_order))
  const auto short_trips = numbers(32 * m, [](int) { return random_below(4); });
  mixed = on_gpu(short_trips), in_order = on_gpu(numbers(32 * m, [](int i) { return i / (8 * m); }));
  const int* of_four = mixed;
  PAIR(loop__streaming, RUN(m / 8, 256, out, mixed), RUN(m / 8, 256, out, in_order))
  const auto hops = numbers(m, [](int) { return random_below(64); });
  const int* next = on_gpu(numbers(32 * m, [](int) { return random_below(32 * m); }));
  mixed = on_gpu(hops), in_order = on_gpu(sorted(hops));
  PAIR(loop__chasing, RUN(m / 256, 256, out, mixed, next), RUN(m / 256, 256, out, in_order, next))

  mixed = on_gpu(numbers(32 * m, [](int) { return random_below(2); }));
  in_order = on_gpu(numbers(32 * m, [](int i) { return i / 4096 % 2; }));
  PAIR(branch__arithmetic, RUN(m / 32, 256, out, mixed), RUN(m / 32, 256, out, in_order))
  PAIR(branch__streaming, RUN(m / 8, 256, out, mixed), RUN(m / 8, 256, out, in_order))
  const auto flags = numbers(32 * m, [](int) { return random_below(4) == 0; });
  mixed = on_gpu(flags), in_order = on_gpu(numbers(32 * m, [](int i) { return i / 4096 % 4 == 0; }));
  PAIR(branch__rare, RUN(m / 32, 256, out, mixed), RUN(m / 32, 256, out, in_order))
  PAIR(predication__update, RUN(m / 32, 256, out, mixed), RUN(m / 32, 256, out, in_order))
  std::vector<int> with_work;
  for (int i = 0; i < 32 * m; ++i) if (flags[i]) with_work.push_back(i);
  const int* list = on_gpu(with_work);
  const int all = with_work.size(), some = std::lower_bound(with_work.begin(), with_work.end(), 8 * m) - with_work.begin();
  PAIR(early_exit__sparse, RUN(m / 32, 256, out, mixed), RUN(some / 256 + 1, 256, out, list, some))
  PAIR(early_exit__streaming, RUN(m / 8, 256, out, mixed), RUN(all / 256 + 1, 256, out, list, all))

  PAIR(partial_warp__arithmetic, RUN(m / 8, 48, out), RUN(m * 3 / 32, 64, out))
  PAIR(partial_warp__streaming, RUN(65536, 200, (float4*)out, (float4*)in), RUN(51200, 256, (float4*)out, (float4*)in))

  PAIR(bank_conflict__columns, RUN(4096, 256, out), RUN(4096, 256, out))
  PAIR(bank_conflict__four_way, RUN(16384, 256, out), RUN(16384, 256, out))
  PAIR(bank_conflict__hidden, RUN(8192, 256, out), RUN(8192, 256, out))
  PAIR(bank_conflict__transpose, RUN(65536, 256, out, in, 8192), RUN(65536, 256, out, in, 8192))

  PAIR(scattered_access__transpose, RUN(65536, 256, out, in, 8192), RUN(65536, 256, out, in, 8192))
  PAIR(scattered_access__one_field, RUN(m / 16, 256, out, in), RUN(m / 16, 256, out, in))
  PAIR(scattered_access__all_fields, RUN(m / 8, 256, out, (float3*)in), RUN(m / 8, 256, out, in, 32 * m))
  PAIR(scattered_access__misaligned, RUN(m / 8, 256, out, in + 1), RUN(m / 8, 256, out, in))
  PAIR(scattered_access__row_sums, RUN(2048, 256, out, in, 256, 1), RUN(2048, 256, out, in, 1, m / 2))

  PAIR(local_memory__window, RUN(m / 256, 256, out, 512), RUN(m / 256, 256, out, 512))
  PAIR(local_memory__lookup, RUN(m / 32, 256, out, of_four), RUN(m / 32, 256, out, of_four))

  PAIR(low_occupancy__streaming, RUN_WITH_SHARED(m / 8, 256, 100000, out, in), RUN(m / 8, 256, out, in))
  PAIR(low_occupancy__arithmetic, RUN_WITH_SHARED(8448, 256, 100000, out), RUN(8448, 256, out))
  PAIR(small_grid__large_blocks, RUN(32, 1024, out, 1000), RUN(128, 256, out, 1000))
  PAIR(small_grid__few_warps, RUN(32, 128, out, 2000), RUN(128, 32, out, 2000))
}
