#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace lanescope {

// Some bits of an instruction.
struct Field {
  unsigned first = 0;
  unsigned width = 1;
};

// The fields that have the same place in every instruction, from Volta on. NVIDIA does not document the encodings. They
// are read off nvdisasm, and tests check them on each architecture that nvcc builds for.
namespace field {
constexpr Field opcode{0, 9};
constexpr Field form{9, 3};     // the kinds of its operands
constexpr Field guard{12, 4};   // a predicate, and a bit that negates it
constexpr Field result{16, 8};  // registers
constexpr Field a{24, 8};
constexpr Field b{32, 8};
constexpr Field c{64, 8};
constexpr Field immediate{32, 32};
constexpr Field constant_offset{38, 16};
constexpr Field constant_bank{54, 5};
constexpr Field access_offset{40, 24};
constexpr Field access_size{73, 3};
constexpr Field ordering{77, 4};  // of a load or store: its strength and scope
constexpr Field predicate_result{81, 3};
constexpr Field second_predicate_result{84, 3};
constexpr Field predicate_operand{87, 4};
constexpr Field has_uniform_operand{91};
// The compiler schedules each instruction: the hardware does not look for dependencies.
constexpr Field stall{105, 4};  // cycles until the next instruction
constexpr Field keeps_issuing{109};
constexpr Field sets_on_write{110, 3};  // the scoreboard that counts it until its result is there
constexpr Field sets_on_read{113, 3};   // likewise, until it has read its registers
constexpr Field waits_for{116, 6};      // a bit for each scoreboard
constexpr Field reuse{122, 4};          // the operands that are kept for the next instruction
}  // namespace field

constexpr unsigned zero_register = 0xff;
constexpr unsigned true_predicate = 7;
constexpr unsigned negated = 8;  // added to a predicate
constexpr unsigned scoreboards = 6;
constexpr unsigned no_scoreboard = 7;

// One instruction of machine code.
class Word {
 public:
  constexpr Word() = default;
  constexpr Word(std::uint64_t low, std::uint64_t high) : bits_(Bits{high} << 64 | low) {}

  [[nodiscard]] constexpr std::uint64_t operator[](Field field) const { return bits_ >> field.first & ones(field); }
  [[nodiscard]] constexpr std::int64_t signed_value(Field field) const {
    return static_cast<std::int64_t>((*this)[field] << (64 - field.width)) >> (64 - field.width);
  }
  [[nodiscard]] constexpr Word with(Field field, std::uint64_t value) const {
    Word changed = *this;
    changed.bits_ = (bits_ & ~(ones(field) << field.first)) | (value & ones(field)) << field.first;
    return changed;
  }

  bool operator==(const Word&) const = default;

 private:
  using Bits = __uint128_t;
  static constexpr Bits ones(Field field) { return (Bits{1} << field.width) - 1; }

  Bits bits_ = 0;
};

inline Word word_at(const char* bytes) {
  Word word;
  std::memcpy(static_cast<void*>(&word), bytes, sizeof word);
  return word;
}

inline std::vector<Word> words_in(std::string_view code) {
  std::vector<Word> words;
  for (; code.size() >= sizeof(Word); code.remove_prefix(sizeof(Word))) words.push_back(word_at(code.data()));
  return words;
}

}  // namespace lanescope
