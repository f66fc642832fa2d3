// The instructions that the probes are made of, named for what they do. They have no scheduling yet.
#pragma once

#include <cstdint>

#include "core/machine_code/word.hpp"

namespace lanescope::collector::sass {

using Register = unsigned;
using Predicate = unsigned;  // it may be negated

struct Number {
  std::uint32_t value;
};

// The last operand of arithmetic.
struct Operand {
  constexpr Operand(Register number) : form(1), value(number) {}
  constexpr Operand(Number number) : form(4), value(number.value) {}

  unsigned form;
  std::uint32_t value;
};

enum class Special : std::uint8_t { lane = 0x00, place = 0x03, higher_lanes = 0x3b, clock = 0x50 };
enum class Comparison : std::uint8_t { less = 1, equal, at_most, greater, unequal, at_least };
enum class Vote : std::uint8_t { all, any, alike };

constexpr Word make(unsigned opcode, std::uint64_t high, Register result = 0, Register a = 0) {
  return Word(opcode, high)
      .with(field::sets_on_write, no_scoreboard)
      .with(field::sets_on_read, no_scoreboard)
      .with(field::guard, true_predicate)
      .with(field::result, result)
      .with(field::a, a);
}
constexpr Word make(unsigned opcode, std::uint64_t high, Register result, Register a, Operand b) {
  return make(opcode, high, result, a).with(field::form, b.form).with(field::immediate, b.value);
}
constexpr Word when(Predicate guard, Word word) { return word.with(field::guard, guard); }

constexpr Word nothing() { return make(0x918, 0); }
constexpr Word branch() { return make(0x947, 0x3800000); }

constexpr Word move(Register to, Operand from) { return make(0x002, 0xf00, to, 0, from); }
constexpr Word move_uniform(Register to, unsigned from) { return make(0xc02, 0x8000f00, to).with(field::b, from); }
constexpr Word move_constant(Register to, unsigned offset) {
  return make(0xa02, 0xf00, to).with(field::constant_offset, offset);
}
constexpr Word load_constant(Register to, unsigned offset) {
  return make(0xb82, 0x800, to, zero_register).with(field::constant_offset, offset);
}
constexpr Word read_special(Register to, Special from) { return make(0x919, static_cast<unsigned>(from) << 8, to); }
constexpr Word read_clock(Register to) { return make(0x805, static_cast<unsigned>(Special::clock) << 8, to); }

constexpr Word multiply_add(Register to, Register a, Operand times, Register plus) {
  return make(0x024, 0x78e0200 | plus, to, a, times);
}
constexpr Word multiply_add_to_pair(Register pair, Register a, std::int32_t times) {
  return make(0x025, 0x78e0200 | pair, pair, a, Number{static_cast<std::uint32_t>(times)});
}
constexpr Word add(Register to, Register a, Operand b) { return make(0x010, 0x7ffe0ff, to, a, b); }
constexpr Word shift_right(Register to, Register a, Operand by) {
  return make(0x019, 0x11600 | a, to, zero_register, by);
}
constexpr Word bits_in_both(Register to, Register a, Operand b) { return make(0x012, 0x78ec0ff, to, a, b); }
constexpr Word bits_in_either(Register to, Register a, Operand b) { return make(0x012, 0x78efcff, to, a, b); }
constexpr Word count_bits(Register to, Register of) { return make(0x109, 0, to, 0, of); }
constexpr Word highest_bit(Register to, Register of) { return make(0x100, 0xe0000, to, 0, of); }
constexpr Word select(Register to, Predicate condition, Register yes, Operand no) {
  return make(0x007, 0, to, yes, no).with(field::predicate_operand, condition);
}

// Of unsigned numbers.
constexpr Word compare(Predicate to, Register a, Comparison how, Operand b) {
  return make(0x00c, 0x3f00070 | static_cast<unsigned>(how) << 12, 0, a, b).with(field::predicate_result, to);
}
constexpr Word share_a_bit_or(Predicate to, Register a, Register b, Predicate alternative) {
  return bits_in_both(zero_register, a, b)
      .with(field::predicate_result, to)
      .with(field::predicate_operand, alternative);
}
constexpr Word both(Predicate to, Predicate one, Predicate other) {
  return make(0x81c, 0x3f0f000)
      .with(field::predicate_result, to)
      .with(field::predicate_operand, one)
      .with({68, 4}, other);
}
constexpr Word move_uniform_predicate(Predicate to, Predicate from) {
  return both(to, true_predicate, from).with({67}, 1);
}

// These see the active threads only.
constexpr Word vote(Predicate to, Vote how, Predicate on) {
  return make(0x806, static_cast<unsigned>(how) << 8, zero_register)
      .with(field::predicate_result, to)
      .with(field::predicate_operand, on);
}
constexpr Word ballot(Register to, Predicate on) { return vote(true_predicate, Vote::any, on).with(field::result, to); }
constexpr Word lanes_with_same(Register to, Register value) { return make(0x3a1, 0xe8000, to, value); }
constexpr Word read_lane(Register to, Register value, Register lane) {
  return make(0x589, 0xe0000, to, value).with(field::b, lane).with({40, 13}, 31);
}

// Global memory, at the address in a pair of registers.
constexpr Word load(Register to, Register address) { return make(0x381, 0x1e0900, to, address); }
constexpr Word store(Register address, Register value) {
  return make(0x386, 0x100900, 0, address).with(field::b, value);
}
constexpr Word add_pair(Register address, Register pair) {
  return make(0x98e, 0x100500, 0, address).with(field::b, pair);
}
constexpr Word fetch_and_add(Register to, Register address, Register value) {
  return make(0x3a8, 0x1e0100, to, address).with(field::b, value);
}
constexpr Word is_in_window(Predicate to, Register address, bool is_shared) {
  return make(0x3aa, is_shared ? 0x500 : 0x300, zero_register, address).with(field::predicate_result, to);
}

}  // namespace lanescope::collector::sass
