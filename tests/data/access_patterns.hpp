// Seeded ways in which the lanes of a warp may spread over an array. accesses.cu runs them, and a test works out what
// each should cost.
#pragma once

#ifdef __CUDACC__
#define ON_BOTH __host__ __device__
#else
#define ON_BOTH
#endif

namespace access_patterns {

constexpr unsigned count = 128;
constexpr unsigned elements = 512;

ON_BOTH constexpr unsigned mix(unsigned a, unsigned b) {
  unsigned v = a * 0x9e3779b9U + b * 0x85ebca6bU + 1;
  v = (v ^ v >> 16) * 0x7feb352dU;
  v = (v ^ v >> 15) * 0x846ca68bU;
  return v ^ v >> 16;
}

ON_BOTH constexpr unsigned element_of(unsigned pattern, unsigned lane) {
  const unsigned a = mix(pattern, 100);
  const unsigned b = mix(pattern, 101);
  const unsigned kept = a % 4 == 0 ? 31 : a % 4 == 1 ? 30 : a % 4 == 2 ? 29 : b % 32;  // lanes that differ elsewhere meet
  switch (pattern % 4) {
    case 0: return ((lane & kept) + b / 32 % 2 * (a / 4 % 8)) % elements;
    case 1: return (lane & kept) * (1 + b / 32 % 17) % elements;
    case 2: return mix(pattern, lane & kept) % (2U << b / 32 % 9);
    default: return (lane >> b / 32 % 5) * (1U << a / 4 % 5) % elements;
  }
}

ON_BOTH constexpr unsigned lanes_of(unsigned pattern) {
  const unsigned a = mix(pattern, 102);
  const unsigned b = mix(pattern, 103);
  switch (pattern / 4 % 8) {
    case 0: return a;
    case 1: return a & b & mix(pattern, 104);
    case 2: return ~0U >> a % 32;
    case 3: return (0xffU << a % 4 * 8 | 0xffU << b % 4 * 8) & (a / 4 % 2 == 0 ? ~0U : 0x55555555U);
    default: return ~0U;
  }
}

}  // namespace access_patterns
