// Which registers a line of SASS reads and writes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace lanescope {

struct Register {
  enum class File : std::uint8_t { general, uniform, predicate, uniform_predicate };

  File file = File::general;
  std::uint8_t number = 0;

  auto operator<=>(const Register&) const = default;
};

// "R4", "UR6", "P0" or "UP1". None for RZ and PT, which are constants.
std::optional<Register> register_named(std::string_view name);

// The value of "0x10", "-0x1" or "RZ".
std::optional<std::int64_t> number_in(std::string_view operand);

// A register where an instruction names it, with those after it that hold the rest of a wide value.
struct RegisterUse {
  static constexpr std::uint8_t in_guard = 0xff;

  Register first;
  std::uint8_t count = 1;
  std::uint8_t operand = 0;
  bool is_written = false;
  std::string_view name;  // in the instruction's text

  [[nodiscard]] bool covers(Register other) const {
    return other.file == first.file && other.number >= first.number && other.number < first.number + count;
  }
};

// It points into the text.
struct Operands {
  explicit Operands(std::string_view sass);

  [[nodiscard]] bool writes(Register which) const;
  [[nodiscard]] bool reads(Register which) const;
  // The last one in brackets, which for cp.async is its source.
  [[nodiscard]] std::optional<std::size_t> address() const;

  std::vector<std::string_view> texts;
  std::size_t results = 0;  // so many come first
  std::vector<RegisterUse> uses;

 private:
  void add_predicates(RegisterUse all);
};

}  // namespace lanescope
