#include "tests/collector/warp_emulator.hpp"

#include <bit>
#include <format>
#include <stdexcept>
#include <utility>

#include "core/machine_code/opcodes.hpp"

namespace lanescope::test {

void WarpEmulator::Thread::set(std::uint64_t predicate, bool value) {
  if (predicate != true_predicate) predicates = (predicates & ~(1U << predicate)) | unsigned{value} << predicate;
}

void WarpEmulator::run(std::uint32_t place, std::uint32_t input) {
  place_ = place;
  for (Thread& thread : threads_) thread = {{input}};
  for (std::vector<std::pair<std::size_t, std::uint32_t>> groups{{0, ~0U}}; !groups.empty();) {
    auto [next, active] = groups.back();
    groups.pop_back();
    while (active != 0) {
      const Word word = code_[next++];
      const std::uint32_t guarded = lanes_where(active, word[field::guard]);
      clock_ += 1 + random_() % 8;
      if (op_of(word) == Op::bra && guarded != 0) {
        if (guarded != active) groups.emplace_back(next, active & ~guarded);
        next += architecture_of(90).distance_of(word) / 16;
        active = guarded;
      } else if (op_of(word) == Op::exit) {
        active &= ~guarded;
      } else if (!is_one_of(word, {Op::bra, Op::nop})) {
        const std::array<Thread, 32> before = threads_;
        for (std::uint32_t left = guarded; left != 0; left &= left - 1)
          execute(word, std::countr_zero(left), active, before);
      }
    }
  }
}

std::uint32_t WarpEmulator::lanes_where(std::uint32_t active, std::uint64_t predicate) const {
  std::uint32_t lanes = 0;
  for (unsigned lane = 0; lane < 32; ++lane) lanes |= unsigned{threads_[lane].holds(predicate)} << lane;
  return lanes & active;
}

void WarpEmulator::execute(Word word, unsigned lane, std::uint32_t active, const std::array<Thread, 32>& before) {
  const Thread& old = before[lane];
  Thread& thread = threads_[lane];
  const std::uint32_t a = old.registers[word[field::a]];
  const std::uint32_t c = old.registers[word[field::c]];
  std::uint32_t b = word[field::form] == 4 ? word[field::immediate] : old.registers[word[field::b]];
  if (word[field::form] == 5) std::memcpy(&b, &constants_[word[field::constant_offset]], sizeof b);
  const bool condition = old.holds(word[field::predicate_operand]);
  const std::uint64_t to = word[field::predicate_result];
  std::uint32_t& result = thread.registers[word[field::result]];
  switch (word[field::opcode]) {
      // clang-format off
    case 0x002: result = b; break;
    case 0x005: result = clock_; break;
    case 0x007: result = condition ? a : b; break;
    case 0x00c: thread.set(to, (word[{76, 3}] & (a < b ? 1 : a == b ? 2 : 4)) != 0); break;
    case 0x010: result = a + b + c; break;
    case 0x012: result = word[{72, 8}] == 0xc0 ? a & b : a | b; thread.set(to, result != 0 || condition); break;
    case 0x019: result = b < 32 ? c >> b : 0; break;
    case 0x024: result = a * b + c; break;
    case 0x100: result = std::bit_width(b) - 1; break;
    case 0x109: result = std::popcount(b); break;
    case 0x119: result = word[{72, 8}] == 0 ? lane : word[{72, 8}] == 3 ? place_ << 8 | lane : ~1U << lane; break;
    case 0x189: result = before.at(b).registers[word[field::a]]; break;
    // clang-format on
    case 0x006:
      result = 0;
      for (unsigned other = 0; other < 32; ++other)
        result |= unsigned{before[other].holds(word[field::predicate_operand])} << other & active;
      thread.set(to, std::array{result == active, result != 0, result == 0 || result == active}.at(word[{72, 2}]));
      break;
    default:
      if (const std::uint32_t read = access_memory(word, old); is_one_of(word, {Op::ldg, Op::atomg})) result = read;
  }
  thread.registers[zero_register] = 0;
}

std::uint32_t WarpEmulator::access_memory(Word word, const Thread& thread) {
  const std::uint64_t upper_half = thread.registers[word[field::a] + 1];
  if (op_of(word) == Op::lds || upper_half == 0) return 0;
  const std::uint64_t address =
      (upper_half << 32 | thread.registers[word[field::a]]) + word.signed_value(field::access_offset);
  const std::uint32_t value = thread.registers[word[field::b]];
  auto* number = std::bit_cast<std::uint32_t*>(address);
  if (op_of(word) == Op::ldg) return *number;
  if (op_of(word) == Op::stg) return *number = value;
  if (op_of(word) == Op::atomg) return std::exchange(*number, *number + value);
  if (op_of(word) != Op::red) throw std::runtime_error(std::format("unknown opcode {:#x}", word[field::opcode]));
  return *std::bit_cast<std::uint64_t*>(address) += std::uint64_t{thread.registers[word[field::b] + 1]} << 32 | value;
}

}  // namespace lanescope::test
