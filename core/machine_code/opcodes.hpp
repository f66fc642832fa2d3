// What the opcodes of machine code do, from Volta to Blackwell.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "core/machine_code/word.hpp"

namespace lanescope {

// By NVIDIA's names, as far as they are needed one by one.
enum class Op : std::uint16_t {
  r2p = 0x004,
  vote = 0x006,
  isetp = 0x00c,
  iadd3 = 0x010,
  lea = 0x011,
  imad_wide = 0x025,
  iadd = 0x035,
  ldsm = 0x03b,
  stsm = 0x044,
  ur2up = 0x084,
  nop = 0x118,
  depbar = 0x11a,
  endcollective = 0x11b,
  bar = 0x11d,
  bsync = 0x141,
  call_absolute = 0x143,
  call_relative = 0x144,
  bssy = 0x145,
  yield = 0x146,
  bra = 0x147,
  warpsync = 0x148,
  brx = 0x149,
  exit = 0x14d,
  lepc = 0x14e,
  ret = 0x150,
  restore_barrier = 0x156,  // BMOV from a register
  brxu = 0x158,
  bpt = 0x15c,
  nanosleep = 0x15d,
  ld = 0x180,
  ldg = 0x181,
  ldc = 0x182,
  ldl = 0x183,
  lds = 0x184,
  st = 0x185,
  stg = 0x186,
  stl = 0x187,
  sts = 0x188,
  shfl = 0x189,
  atom = 0x18a,
  atom_cas = 0x18b,
  atoms = 0x18c,
  atoms_cas = 0x18d,
  red = 0x18e,
  membar = 0x192,
  match = 0x1a1,
  atom_float = 0x1a2,
  atomg_float = 0x1a3,
  red_float = 0x1a6,
  atomg = 0x1a8,
  atomg_cas = 0x1a9,
  ldcu = 0x1ac,
  ldgsts = 0x1ae,
  cluster_barrier = 0x1c7,
  usetmaxreg = 0x1c8,
  first_wgmma = 0x1f0,
  last_wgmma = 0x1f3,
};

inline Op op_of(Word word) { return static_cast<Op>(word[field::opcode]); }
inline bool is_one_of(Word word, std::initializer_list<Op> ops) { return std::ranges::contains(ops, op_of(word)); }

// A function that recurses, or is called through a pointer, may use a convergence barrier of its caller, and restores
// it afterwards. Whether its warp then reconverges depends on the order in which the threads reach each BSYNC.
inline bool shares_barriers(std::span<const Word> code) {
  return std::ranges::contains(code, Op::restore_barrier, op_of);
}

// Whether all is known that it takes to move the instruction and to put others next to it.
bool is_understood(Word word, unsigned architecture);
// Whether its guard is one of the warp's uniform predicates.
bool has_uniform_guard(Word word, unsigned architecture);
// A bit for each predicate that it may write, uniform or not.
unsigned predicates_written_by(Word word);

}  // namespace lanescope
