#include "cupti_collector/rewriting/accesses.hpp"

#include "core/machine_code/opcodes.hpp"

namespace lanescope::collector {
namespace {

using Space = Access::Space;
using Kind = Access::Kind;

unsigned plain_bytes(Word word) { return std::array{1U, 1U, 2U, 2U, 4U, 8U, 16U, 16U}[word[field::access_size]]; }

unsigned atomic_bytes(Word word, const Architecture& architecture) {
  if (is_one_of(word, {Op::atom_float, Op::atomg_float, Op::red_float})) {
    const std::uint64_t type = word[{73, 4}];  // F16x2, BF16x2, two unused ones and F32 in three widths each, then F64
    return type == 15 ? 8 : 4U << type % 3;
  }
  if (architecture.oldest >= 90) return std::array{4U, 4U, 8U, 8U, 16U, 4U, 4U, 4U}[word[field::access_size]];
  return std::array{4U, 4U, 8U, 4U, 4U, 8U, 8U, 4U}[word[field::access_size]];
}

std::optional<unsigned> uniform_in(Word word, Field operand, const Architecture& architecture) {
  const Field number{operand.first, architecture.uniform_bits};
  const bool is_zero = word.signed_value(number) == -1;
  return word[field::has_uniform_operand] == 0 || is_zero ? std::nullopt : std::optional<unsigned>(word[number]);
}

// In shared or local memory, whose addresses have 32 bits.
Access in_window(Word word, Space space, Kind kind, unsigned bytes, Field uniform, const Architecture& architecture) {
  const bool can_scale = space == Space::shared && kind != Kind::matrix;
  const bool has_descriptor =
      space == Space::local && architecture.has_descriptor && word[*architecture.has_descriptor] != 0;
  return {.space = space,
          .kind = kind,
          .bytes = bytes,
          .address = static_cast<unsigned>(word[field::a]),
          .scale = can_scale ? std::array{1U, 4U, 8U, 16U}[word[{78, 2}]] : 1,
          .uniform = has_descriptor ? std::nullopt : uniform_in(word, uniform, architecture),
          .offset = static_cast<std::int32_t>(word.signed_value(field::access_offset))};
}

Access anywhere(Word word, Space space, Kind kind, const Architecture& architecture) {
  const bool is_atomic = kind == Kind::atomic || kind == Kind::compare_and_swap;
  const bool returns_old_value = is_atomic && !is_one_of(word, {Op::red, Op::red_float});
  const std::optional<Field>& descriptor = is_atomic ? architecture.atomic_has_descriptor : architecture.has_descriptor;
  Access access{.space = space,
                .kind = kind,
                .bytes = is_atomic ? atomic_bytes(word, architecture) : plain_bytes(word),
                .address = static_cast<unsigned>(word[field::a]),
                .is_wide = word[{72}] != 0,
                .offset = static_cast<std::int32_t>(
                    word.signed_value(returns_old_value ? architecture.atomic_offset : field::access_offset))};
  if (word[field::has_uniform_operand] == 0) {
    if (is_one_of(word, {Op::ld, Op::st})) access.offset = static_cast<std::int32_t>(word[field::immediate]);
  } else if (!descriptor || word[*descriptor] == 0) {
    access.is_wide = word[returns_old_value ? architecture.atomic_has_wide_address : Field{90}] != 0;
    if (!(is_atomic && access.is_wide && architecture.wide_atomics_have_descriptor))
      access.uniform = uniform_in(word, kind == Kind::load ? field::b : field::c, architecture);
  }
  return access;
}

Access matrix(Word word, Field uniform, const Architecture& architecture) {
  Access access = in_window(word, Space::shared, Kind::matrix, 16, uniform, architecture);
  access.threads = 8U << word[{72, 2}];
  return access;
}

std::vector<Access> copy(Word word, const Architecture& architecture) {
  constexpr unsigned with_uniform_target = 6;
  const Kind kind = word[{81}] != 0 ? Kind::cached_copy : Kind::direct_copy;
  const unsigned bytes = 4U << word[architecture.copy_size];
  Access source{Space::global, kind, bytes};
  Access target{Space::shared, kind, bytes};
  source.address = word[field::a];
  source.offset = static_cast<std::int32_t>(word.signed_value({32, 12}));
  target.address = word[field::result];
  target.offset = static_cast<std::int32_t>(word.signed_value({44, 20}));
  source.is_wide = true;
  if (word[field::form] == with_uniform_target) {
    target.uniform = uniform_in(word, field::c, architecture);
  } else if (word[*architecture.has_descriptor] == 0) {
    source.uniform = uniform_in(word, field::c, architecture);
    source.is_wide = false;  // it only tells apart addresses that are 4 GiB from each other
  }
  return {source, target};
}

}  // namespace

std::vector<Access> accesses_of(Word word, const Architecture& architecture) {
  constexpr unsigned counting_form = 7;  // ATOMS.POPC.INC, which serves the threads of one address at once
  const auto shared_atomic = [&](Kind kind) {
    const unsigned bytes = architecture.oldest < 90 ? (word[{74}] != 0 ? 8 : 4) : atomic_bytes(word, architecture);
    return in_window(word, Space::shared, kind, bytes, field::c, architecture);
  };
  const auto windowed = [&](Space space, Kind kind) {
    return in_window(word, space, kind, plain_bytes(word), kind == Kind::load ? field::b : field::c, architecture);
  };
  switch (op_of(word)) {
      // clang-format off
    case Op::ld: return {anywhere(word, Space::generic, Kind::load, architecture)};
    case Op::st: return {anywhere(word, Space::generic, Kind::store, architecture)};
    case Op::atom: case Op::atom_float: return {anywhere(word, Space::generic, Kind::atomic, architecture)};
    case Op::atom_cas: return {anywhere(word, Space::generic, Kind::compare_and_swap, architecture)};
    case Op::ldg: return {anywhere(word, Space::global, Kind::load, architecture)};
    case Op::stg: return {anywhere(word, Space::global, Kind::store, architecture)};
    case Op::atomg: case Op::atomg_float: case Op::atomg_cas: case Op::red: case Op::red_float:
      return {anywhere(word, Space::global, Kind::atomic, architecture)};
    case Op::lds: return {windowed(Space::shared, Kind::load)};
    case Op::sts: return {windowed(Space::shared, Kind::store)};
    case Op::atoms: return {shared_atomic(word[field::form] == counting_form ? Kind::store : Kind::atomic)};
    case Op::atoms_cas: return {shared_atomic(Kind::compare_and_swap)};
    case Op::ldl: return {windowed(Space::local, Kind::load)};
    case Op::stl: return {windowed(Space::local, Kind::store)};
    case Op::ldsm: return {matrix(word, field::b, architecture)};
    case Op::stsm: return {matrix(word, field::c, architecture)};
    case Op::ldgsts: return copy(word, architecture);
    default: return {};
      // clang-format on
  }
}

}  // namespace lanescope::collector
