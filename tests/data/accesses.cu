// Each kernel has one kind of memory instruction, once for each of the access patterns. It needs sm_90.
#include <cstdio>

#include "access_patterns.hpp"
using namespace access_patterns;

#define GUARDED(text) "{.reg .pred p; .reg .b32 a, b, c, d; .reg .b64 w; .reg .b16 h; setp.ne.u32 p, %3, 0; " \
  "mov.b32 a, %0; mov.b32 b, %0; mov.b32 c, %0; mov.b32 d, %0; mov.b64 w, {a, b}; mov.b16 h, 0; @p " text \
  "; xor.b32 a, a, b; xor.b32 c, c, d; add.u32 %0, a, c; mov.b64 {a, b}, w; add.u32 %0, %0, a; add.u32 %0, %0, b;}"

// In the text, %1 is an address in shared memory, and %2 the one that `pointer` gives.
#define KERNEL(name, bytes, pointer, all, text)                                                           \
  extern "C" __global__ void name(char* global, const unsigned* offsets, unsigned* out) {                 \
    __shared__ __align__(128) char shared[elements * 16];                                                 \
    __align__(16) char local[elements * 16];                                                              \
    unsigned sum = threadIdx.x;                                                                           \
    _Pragma("unroll") for (unsigned i = 0; i < count; ++i) {                                              \
      const unsigned entry = offsets[i * 32 + threadIdx.x], at = entry / 2 * bytes;                       \
      asm volatile(GUARDED(text) : "+r"(sum)                                                              \
                   : "r"(unsigned(__cvta_generic_to_shared(shared)) + at), "l"((char*)(pointer) + at), \
                     "r"(all ? 1 : entry % 2) : "memory");                                                \
    }                                                                                                     \
    out[threadIdx.x] = sum + shared[sum % 64];                                                            \
  }
#define LOCAL __cvta_generic_to_local(local)
#define ANY (threadIdx.x % 3 == 0 ? shared : threadIdx.x % 3 == 1 ? global : local)

KERNEL(lds8, 1, 0, 0, "ld.volatile.shared.u8 a, [%1]")
KERNEL(lds32, 4, 0, 0, "ld.volatile.shared.u32 a, [%1]")
KERNEL(lds64, 8, 0, 0, "ld.volatile.shared.v2.u32 {a, b}, [%1]")
KERNEL(lds128, 16, 0, 0, "ld.volatile.shared.v4.u32 {a, b, c, d}, [%1]")
KERNEL(sts16, 2, 0, 0, "st.volatile.shared.u16 [%1], a")
KERNEL(sts32, 4, 0, 0, "st.volatile.shared.u32 [%1], a")
KERNEL(sts64, 8, 0, 0, "st.volatile.shared.v2.u32 [%1], {a, b}")
KERNEL(sts128, 16, 0, 0, "st.volatile.shared.v4.u32 [%1], {a, b, c, d}")
KERNEL(atoms32, 4, 0, 0, "atom.shared.add.u32 a, [%1], b")
KERNEL(atoms64, 8, 0, 0, "atom.shared.exch.b64 w, [%1], w")
KERNEL(atoms_cas, 4, 0, 0, "atom.shared.cas.b32 a, [%1], b, 5")
KERNEL(atoms_cas64, 8, 0, 0, "atom.shared.cas.b64 w, [%1], w, 5")
KERNEL(atoms_count, 4, 0, 0, "red.shared.add.u32 [%1], 1")
KERNEL(ldsm1, 16, 0, 1, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {a}, [%1]")
KERNEL(ldsm2, 16, 0, 1, "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {a, b}, [%1]")
KERNEL(ldsm4, 16, 0, 1, "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {a, b, c, d}, [%1]")
KERNEL(stsm4, 16, 0, 1, "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%1], {a, b, c, d}")
KERNEL(ldg8, 1, global, 0, "ld.volatile.global.u8 a, [%2]")
KERNEL(ldg32, 4, global, 0, "ld.volatile.global.u32 a, [%2]")
KERNEL(ldg64, 8, global, 0, "ld.volatile.global.v2.u32 {a, b}, [%2]")
KERNEL(ldg128, 16, global, 0, "ld.volatile.global.v4.u32 {a, b, c, d}, [%2]")
KERNEL(stg16, 2, global, 0, "st.volatile.global.u16 [%2], a")
KERNEL(stg32, 4, global, 0, "st.volatile.global.u32 [%2], a")
KERNEL(stg64, 8, global, 0, "st.volatile.global.v2.u32 [%2], {a, b}")
KERNEL(stg128, 16, global, 0, "st.volatile.global.v4.u32 [%2], {a, b, c, d}")
KERNEL(atomg32, 4, global, 0, "atom.global.add.u32 a, [%2], b")
KERNEL(atomg64, 8, global, 0, "atom.global.exch.b64 w, [%2], w")
KERNEL(atomg_cas, 4, global, 0, "atom.global.cas.b32 a, [%2], b, 5")
KERNEL(red32, 4, global, 0, "red.global.add.f32 [%2], b")
KERNEL(red64, 8, global, 0, "red.global.add.u64 [%2], w")
KERNEL(copy32, 4, global, 0, "cp.async.ca.shared.global [%1], [%2], 4")
KERNEL(copy64, 8, global, 0, "cp.async.ca.shared.global [%1], [%2], 8")
KERNEL(copy128, 16, global, 0, "cp.async.ca.shared.global [%1], [%2], 16")
KERNEL(copy_bypass, 16, global, 0, "cp.async.cg.shared.global [%1], [%2], 16")
KERNEL(ldl8, 1, LOCAL, 0, "ld.local.u8 a, [%2]")
KERNEL(ldl32, 4, LOCAL, 0, "ld.local.u32 a, [%2]")
KERNEL(ldl64, 8, LOCAL, 0, "ld.local.v2.u32 {a, b}, [%2]")
KERNEL(ldl128, 16, LOCAL, 0, "ld.local.v4.u32 {a, b, c, d}, [%2]")
KERNEL(st128, 16, ANY, 0, "st.v4.u32 [%2], {a, b, c, d}")
KERNEL(atom32, 4, threadIdx.x % 3 == 0 ? shared : global, 0, "atom.add.u32 a, [%2], b")

int main() {
  char* global;
  unsigned *offsets, *out;
  cudaMalloc(&global, elements * 16);
  cudaMalloc(&out, 128);
  cudaMallocManaged(&offsets, count * 128);
  for (unsigned i = 0; i < count * 32; ++i) offsets[i] = element_of(i / 32, i % 32) * 2 + (lanes_of(i / 32) >> i % 32 & 1);
  for (auto kernel : {lds8, lds32, lds64, lds128, sts16, sts32, sts64, sts128, atoms32, atoms64, atoms_cas, atoms_cas64,
                      atoms_count, ldsm1, ldsm2, ldsm4, stsm4, ldg8, ldg32, ldg64, ldg128, stg16, stg32, stg64, stg128,
                      atomg32, atomg64, atomg_cas, red32, red64, copy32, copy64, copy128, copy_bypass, ldl8, ldl32, ldl64,
                      ldl128, st128, atom32})
    kernel<<<1, 32>>>(global, offsets, out);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
