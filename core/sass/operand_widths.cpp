#include "core/sass/operand_widths.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "core/model/activity.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr unsigned register_bytes = 4;

unsigned leading_number(std::string_view text) {
  unsigned number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

bool has_64_bit_type(const Instruction& instruction) {
  return instruction.has("F64") || instruction.has("S64") || instruction.has("U64");
}

unsigned width_in_conversion(const Instruction& instruction, bool is_result) {
  const std::string_view opcode = instruction.opcode();
  if (opcode.ends_with("F2F")) {  // the result's type comes first
    const std::size_t type = instruction.modifiers().find(".F64");
    const std::size_t other = std::min(instruction.modifiers().find(".F32"), instruction.modifiers().find("F16"));
    return type != std::string_view::npos && (other == std::string_view::npos || (type < other) == is_result) ? 2 : 1;
  }
  const bool is_the_float = opcode.ends_with("I2F") == is_result;
  return (is_the_float ? instruction.has("F64") : instruction.has("S64") || instruction.has("U64")) ? 2 : 1;
}

// D = A × B + C, of the shape m × n × k, which the modifiers give as in "16816" or "64x128x16".
unsigned width_in_matrix_product(const Instruction& instruction, std::size_t index) {
  if (instruction.modifiers().contains(".STEP")) return 2;  // Volta takes several instructions for one product
  const std::vector<std::string_view> modifiers = split(instruction.modifiers(), '.');
  const auto shape = std::ranges::find_if(modifiers, [](std::string_view each) { return leading_number(each) > 0; });
  if (shape == modifiers.end()) return 1;
  const char type = instruction.opcode()[0];
  const unsigned sum_bits = type == 'D' ? 64 : shape + 1 != modifiers.end() && shape[1] == "F16" ? 16 : 32;
  if (instruction.opcode().ends_with("GMMA"))  // four warps share the 64 rows
    return index == 1 ? 4 : leading_number(shape->substr(shape->find('x') + 1)) * sum_bits / 64;

  const unsigned m = shape->starts_with("16") ? 16 : 8;
  const unsigned n = 8;
  const unsigned k = leading_number(shape->substr(shape->contains('x') ? shape->rfind('x') + 1 : m / 8 + 1));
  unsigned bits = type == 'D' ? 64 : type == 'B' ? 1 : type == 'H' ? 16 : 8;
  if (instruction.has("TF32")) bits = 32;
  if (instruction.has("S4") || instruction.has("U4")) bits = 4;
  const unsigned of_a = m * k * bits / (instruction.has("SP") ? 2 : 1);
  const std::array in_warp{m * n * sum_bits, of_a, k * n * bits, m * n * sum_bits};
  return index < in_warp.size() ? std::max(1U, in_warp[index] / (warp_size * 32)) : 1;
}

// The last operand, if it is a number, says which of the four channels are fetched. Two go to each result.
unsigned width_in_texture_fetch(const Instruction& instruction, const Operands& operands, std::size_t index) {
  const unsigned channels = std::popcount(static_cast<unsigned>(number_in(operands.texts.back()).value_or(0xf)));
  if (index < 2) return channels >= (index == 0 ? 4U : 2U) && !instruction.has("F16") ? 2 : 1;
  return index == 2 && instruction.operands().contains("2D") ? 2 : 1;
}

unsigned width_in_multiply_add(const Instruction& instruction, const Operands& operands, std::size_t index) {
  const bool is_wide = instruction.has("WIDE");
  if (index < operands.results) return is_wide ? 2 : 1;
  return index == operands.results + 2 && (is_wide || instruction.has("HI")) ? 2 : 1;
}

}  // namespace

unsigned width_of_operand(const Instruction& instruction, const Operands& operands, std::size_t index) {
  using enum Instruction::Flow;
  const std::string_view opcode = instruction.opcode();
  const bool is_result = index < operands.results;
  if (operands.texts[index].ends_with(".64") || operands.texts[index].contains("x2.HI_LO")) return 2;
  if (instruction.flow() != onward) return instruction.flow() == branch ? 1 : 2;
  if (opcode.ends_with("MMA")) return width_in_matrix_product(instruction, index);
  if (is_texture_fetch(instruction)) return width_in_texture_fetch(instruction, operands, index);
  if (instruction.is_one_of({"F2F", "F2I", "I2F", "UF2F", "UF2I", "UI2F"}))
    return width_in_conversion(instruction, is_result);
  if (instruction.is_one_of({"DADD", "DFMA", "DMNMX", "DMUL", "DSETP", "LEPC"})) return 2;
  if (instruction.is_one_of({"CS2R", "CS2UR"})) return instruction.has("32") ? 1 : 2;
  if (instruction.is_one_of({"IMAD", "UIMAD"})) return width_in_multiply_add(instruction, operands, index);
  if (opcode == "MATCH") return !is_result && has_64_bit_type(instruction) ? 2 : 1;
  if (instruction.is_one_of({"SHF", "USHF"}) || (opcode == "ATOMS" && is_result && instruction.has("CAST"))) return 1;
  return std::max(1U, bytes_of_access(instruction) / register_bytes);
}

unsigned bytes_of_access(const Instruction& instruction) {
  if (instruction.is_one_of({"LDSM", "STSM"})) return instruction.has("4") ? 16 : instruction.has("2") ? 8 : 4;
  if (instruction.has("256")) return 32;
  if (instruction.has("128")) return 16;
  if (instruction.has("64") || has_64_bit_type(instruction)) return 8;
  if (instruction.has("U16") || instruction.has("S16")) return 2;
  return instruction.has("U8") || instruction.has("S8") ? 1 : register_bytes;
}

bool is_texture_fetch(const Instruction& instruction) { return instruction.is_one_of({"TEX", "TLD", "TLD4", "TXD"}); }

}  // namespace lanescope
