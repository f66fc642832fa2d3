#include "core/sass/operands.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <ranges>

#include "core/sass/instruction.hpp"
#include "core/sass/operand_widths.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

using File = Register::File;

bool is_predicate(std::string_view operand) { return operand.starts_with('P') || operand.starts_with("UP"); }

std::size_t count_results(const Instruction& instruction, const std::vector<std::string_view>& operands) {
  if (operands.empty() || operands[0].contains('[') || instruction.flow() != Instruction::Flow::onward ||
      instruction.is_one_of({"BAR", "BREAK", "BSYNC", "NANOSLEEP", "USETMAXREG", "WARPSYNC"}))
    return 0;
  if (instruction.is_one_of({"VOTE", "VOTEU"})) return operands.size() - 1;
  if (instruction.is_one_of({"FCHK", "P2R", "R2P", "UP2UR", "UR2UP"}) || operands.size() == 1) return 1;
  if (is_predicate(operands[0])) return operands[1].contains('[') ? 1 : 2;
  if (is_texture_fetch(instruction)) return 2;
  // Carries follow a sum.
  return std::ranges::find_if_not(operands.begin() + 1, operands.end() - 1, is_predicate) - operands.begin();
}

// `visit` gets each run of the characters that names are made of.
void for_each_name(std::string_view text, auto visit) {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$'; };
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_in_name)) != text.end();) {
    const auto start = std::exchange(at, std::find_if_not(at, text.end(), is_in_name));
    visit(std::string_view(start, at));
  }
}

// In brackets, the text itself shows how wide a register is.
unsigned width_in_address(const Instruction& instruction, std::string_view operand, std::string_view name) {
  const std::string_view before(operand.data(), name.data());
  const std::string_view after(name.data() + name.size(), operand.data() + operand.size());
  if (before.ends_with("gdesc[")) return 4;
  if (before.ends_with("desc[") || before.starts_with("cx[") || after.starts_with(".64")) return 2;
  // Before sm_80, only the opcode says that an address has 64 bits.
  const bool is_shared_target = instruction.opcode() == "LDGSTS" && operand.data() == instruction.operands().data();
  return instruction.has("E") && !after.starts_with(".U32") && !is_shared_target ? 2 : 1;
}

}  // namespace

std::optional<Register> register_named(std::string_view name) {
  const bool is_uniform = name.starts_with('U');
  name.remove_prefix(is_uniform ? 1 : 0);
  if (!name.starts_with('R') && !name.starts_with('P')) return std::nullopt;
  Register named{name[0] == 'R' ? (is_uniform ? File::uniform : File::general)
                                : (is_uniform ? File::uniform_predicate : File::predicate)};
  const auto [end, error] = std::from_chars(name.data() + 1, name.data() + name.size(), named.number);
  return error == std::errc() && end == name.data() + name.size() ? std::optional(named) : std::nullopt;
}

std::optional<std::int64_t> number_in(std::string_view operand) {
  const bool is_negative = operand.starts_with('-');
  operand.remove_prefix(is_negative ? 1 : 0);
  std::uint32_t number = 0;
  if (operand == "RZ" || operand == "URZ") return 0;
  if (!operand.starts_with("0x") ||
      std::from_chars(operand.data() + 2, operand.data() + operand.size(), number, 16).ec != std::errc())
    return std::nullopt;
  return is_negative ? -std::int64_t{number} : static_cast<std::int32_t>(number);
}

Operands::Operands(std::string_view sass) {
  constexpr std::size_t usual_operands = 6;
  texts.reserve(usual_operands);
  uses.reserve(usual_operands);
  const Instruction instruction(sass);
  for_each_name(instruction.guard_text(), [&](std::string_view name) {
    if (const std::optional<Register> guard = register_named(name))
      uses.push_back({.first = *guard, .operand = RegisterUse::in_guard, .name = name});
  });
  for (const auto text : instruction.operands() | std::views::split(','))
    texts.push_back(trimmed(std::string_view(text)));
  results = count_results(instruction, texts);

  for (std::size_t i = 0; i < std::min<std::size_t>(texts.size(), RegisterUse::in_guard); ++i) {
    for_each_name(texts[i], [&](std::string_view name) {
      RegisterUse use{.operand = static_cast<std::uint8_t>(i), .is_written = i < results, .name = name};
      if (name == "PR" || name == "UPR") return add_predicates(use);
      const std::optional<Register> named = register_named(name);
      if (!named) return;
      use.first = *named;
      if (!is_predicate(name)) {
        use.count = texts[i].contains('[') ? width_in_address(instruction, texts[i], name)
                                           : width_of_operand(instruction, *this, i);
      }
      uses.push_back(use);
    });
  }
}

// The last operand is a mask of those that are meant.
void Operands::add_predicates(RegisterUse all) {
  const std::int64_t mask = number_in(texts.back()).value_or(-1);
  for (std::uint8_t number = 0; number < Instruction::predicates; ++number) {
    all.first = {all.name == "PR" ? File::predicate : File::uniform_predicate, number};
    if ((mask >> number & 1) != 0) uses.push_back(all);
  }
}

bool Operands::writes(Register which) const {
  return std::ranges::any_of(uses, [&](const RegisterUse& use) { return use.is_written && use.covers(which); });
}

bool Operands::reads(Register which) const {
  return std::ranges::any_of(uses, [&](const RegisterUse& use) { return !use.is_written && use.covers(which); });
}

std::optional<std::size_t> Operands::address() const {
  for (std::size_t i = texts.size(); i-- > 0;) {
    if (texts[i].contains('[')) return i;
  }
  return std::nullopt;
}

}  // namespace lanescope
