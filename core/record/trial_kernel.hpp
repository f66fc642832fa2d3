// A kernel with one of each thing that rewriting has to get right. The driver compiles it for the GPU at hand.
#pragma once

#include <cstdint>

namespace lanescope::trial_kernel {

constexpr unsigned blocks = 2;
constexpr unsigned threads = 64;
constexpr unsigned warps = blocks * threads / 32;
constexpr std::uint64_t threads_in_loop = warps * (32 * 33 / 2);
constexpr std::uint64_t excess_wavefronts = 2 * warps;

constexpr const char* ptx = R"(
.version 7.0
.target sm_70
.address_size 64

.visible .const .u32 factor;
.visible .global .u32 total;
.extern .func (.param .u64 address) malloc(.param .u64 bytes);

.func (.param .u32 result) recurse(.param .u32 given) {
  .reg .pred p;
  .reg .u32 n, v;
  ld.param.u32 n, [given];
  mov.u32 v, 1;
  setp.eq.u32 p, n, 0;
  @p bra done;
  {
    .param .u32 less;
    .param .u32 inner;
    sub.u32 v, n, 1;
    st.param.u32 [less], v;
    call (inner), recurse, (less);
    ld.param.u32 v, [inner];
  }
  mad.lo.u32 v, v, v, n;
done:
  st.param.u32 [result], v;
  ret;
}

.visible .entry trial(.param .u32 seed) {
  .shared .align 4 .u32 words[128];
  .local .align 4 .u32 stack[8];
  .reg .pred p;
  .reg .u32 t, v, n, w;
  .reg .u64 a;
  mov.u32 t, %tid.x;
  ld.param.u32 v, [seed];
  add.u32 v, v, t;

  // Two threads of a warp meet in each bank, twice.
  mov.u32 w, words;
  mad.lo.u32 w, t, 8, w;
  st.volatile.shared.u32 [w], v;
  bar.sync 0;
  ld.volatile.shared.u32 v, [w];

  // Lane i goes round i + 1 times.
  and.b32 n, t, 31;
loop:
  .pragma "nounroll";
  ld.const.u32 w, [factor];
  mad.lo.u32 v, v, w, n;
  setp.ne.u32 p, n, 0;
  sub.u32 n, n, 1;
  @p bra loop;

  rem.u32 n, t, 3;
cases: .branchtargets first, second, third;
  brx.idx n, cases;
first:
  {
    .param .u32 depth;
    .param .u32 sum;
    and.b32 n, t, 3;
    st.param.u32 [depth], n;
    call (sum), recurse, (depth);
    ld.param.u32 w, [sum];
  }
  bra joined;
second:
  and.b32 n, t, 7;
  mov.u64 a, stack;
  mad.wide.u32 a, n, 4, a;
  st.local.u32 [a], v;
  mov.u64 a, stack;
  xor.b32 n, n, 8;
  rem.u32 n, n, 8;
  mad.wide.u32 a, n, 4, a;
  ld.local.u32 w, [a];
  bra joined;
third:
  {
    .param .u64 bytes;
    .param .u64 address;
    st.param.u64 [bytes], 4;
    call (address), malloc, (bytes);
    ld.param.u64 a, [address];
  }
  st.volatile.u32 [a], t;
  ld.volatile.u32 w, [a];
joined:
  shfl.sync.bfly.b32 n, w, 5, 31, -1;
  mad.lo.u32 v, v, n, w;
  setp.lt.u32 p, t, 50;
  @p red.global.add.u32 [total], v;
  ret;
}
)";

}  // namespace lanescope::trial_kernel
