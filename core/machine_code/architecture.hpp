#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "core/machine_code/word.hpp"

namespace lanescope {

// All that differs between the encodings of the GPU generations, as far as we read or write it.
struct Architecture {
  unsigned oldest = 0;  // 90 for sm_90
  // The low bits of a branch's distance. The others are in the same place everywhere.
  Field low_distance{16, 0};
  unsigned uniform_bits = 6;  // in the number of a uniform register
  // Whether the uniform operand of a global access is a descriptor, and so no part of the address.
  std::optional<Field> has_descriptor = Field{76};
  std::optional<Field> atomic_has_descriptor = Field{71};
  bool wide_atomics_have_descriptor = false;  // where each opcode says so in its own way
  Field atomic_has_wide_address{70};
  Field atomic_offset{40, 24};
  Field copy_size{73, 2};
  unsigned coherent_in_gpu = 7;       // .STRONG.GPU in `field::ordering`
  bool has_constant_operands = true;  // else a constant has to be loaded

  // In bytes, from the next instruction.
  [[nodiscard]] constexpr std::int64_t distance_of(Word branch) const {
    return 4 * (branch.signed_value(high_distance) * (1 << low_distance.width) + branch[low_distance]);
  }
  [[nodiscard]] constexpr Word with_distance(Word branch, std::int64_t bytes) const {
    return branch.with(low_distance, bytes / 4).with(high_distance, bytes / 4 >> low_distance.width);
  }

  static constexpr Field high_distance{34, 48};
};

constexpr unsigned newest_known_architecture = 121;

// Takes 90 for sm_90.
constexpr Architecture architecture_of(unsigned number) {
  constexpr std::array<Architecture, 4> newest_first{{
      {.oldest = 100,
       .low_distance = {16, 8},
       .uniform_bits = 8,
       .atomic_has_descriptor = std::nullopt,
       .wide_atomics_have_descriptor = true,
       .atomic_has_wide_address = {63},
       .atomic_offset = {40, 23},
       .copy_size = {74, 2},
       .has_constant_operands = false},
      {.oldest = 90, .low_distance = {16, 8}},
      {.oldest = 80},
      {.has_descriptor = std::nullopt, .atomic_has_descriptor = std::nullopt, .coherent_in_gpu = 10},
  }};
  return *std::ranges::find_if(newest_first, [&](const Architecture& each) { return each.oldest <= number; });
}

}  // namespace lanescope
