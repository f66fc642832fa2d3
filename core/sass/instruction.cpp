#include "core/sass/instruction.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/support/text.hpp"

namespace lanescope {
namespace {

using enum Instruction::Flow;

constexpr std::array<std::pair<std::string_view, Instruction::Flow>, 10> transfers{{{"BRA", branch},
                                                                                    {"JMP", branch},
                                                                                    {"BRX", indirect_branch},
                                                                                    {"BRXU", indirect_branch},
                                                                                    {"JMX", indirect_branch},
                                                                                    {"JMXU", indirect_branch},
                                                                                    {"CALL", call},
                                                                                    {"RET", ret},
                                                                                    {"EXIT", Instruction::Flow::exit},
                                                                                    {"KILL", Instruction::Flow::exit}}};

// Most differ in their first letter, which saves a call of memcmp.
bool is_same(std::string_view word, std::string_view name) { return word.starts_with(name.front()) && word == name; }

// Takes it off the front of `text`.
std::string_view next_word(std::string_view& text, char separator) {
  const std::string_view word = text.substr(0, text.find(separator));
  text = trimmed(text.substr(std::min(text.size(), word.size() + 1)));
  return word;
}

std::optional<int> predicate_number(std::string_view word) {
  const bool is_one = word.size() == 2 && word[0] == 'P' && word[1] >= '0' && word[1] < '0' + Instruction::predicates;
  return is_one ? std::optional(word[1] - '0') : std::nullopt;
}

}  // namespace

Instruction::Instruction(std::string_view sass) : operands_(sass) {
  if (sass.starts_with('@')) guard_ = next_word(operands_, ' ').substr(1);
  opcode_ = next_word(operands_, ' ');
  modifiers_ = opcode_.substr(std::min(opcode_.find('.'), opcode_.size()));
  opcode_.remove_suffix(modifiers_.size());
  for (const auto& [name, flow] : transfers) {
    if (is_same(opcode_, name)) flow_ = flow;
  }
}

bool Instruction::is_one_of(std::initializer_list<std::string_view> opcodes) const {
  return std::ranges::any_of(opcodes, [&](std::string_view name) { return is_same(opcode_, name); });
}

bool Instruction::has(std::string_view modifier) const {
  for (std::string_view rest = modifiers_; !rest.empty();) {
    if (next_word(rest, '.') == modifier) return true;
  }
  return false;
}

bool Instruction::is_conditional() const {
  // A branch can have a second condition before its target. Before sm_80, no operand shows that of BRA.DIV.
  return !guard_.empty() || (flow_ == branch && (!operands_.starts_with("0x") || has("DIV") || has("CONV"))) ||
         (flow_ == Flow::exit && !operands_.empty());
}

std::vector<std::uint32_t> Instruction::targets() const {
  constexpr std::string_view list = "(targets ";
  std::string_view rest = operands_.substr(operands_.rfind(' ') + 1);
  if (flow_ == indirect_branch && !operands_.contains(list)) return {};
  if (flow_ == call && rest.size() != operands_.size()) return {};
  std::vector<std::uint32_t> offsets;
  while (rest.starts_with("0x")) {
    const std::string_view number = next_word(rest, ',');
    std::from_chars(number.data() + 2, number.data() + number.size(), offsets.emplace_back(), 16);
  }
  return offsets;
}

std::string_view Instruction::callee() const {
  const bool in_register =
      operands_.size() > 1 && (operands_[0] == 'R' || operands_.starts_with("UR")) &&
      operands_.substr(0, operands_.find(' ')).find_first_not_of("UR0123456789") == std::string_view::npos;
  return in_register ? std::string_view() : operands_;
}

std::optional<int> Instruction::guard() const {
  return predicate_number(guard_.substr(guard_.starts_with('!') ? 1 : 0));
}

bool Instruction::is_harmless_to_skip() const {
  return flow_ != onward || opcode_ == "BREAK" || guard_ == "!PT" || guard_.contains("UP");
}

}  // namespace lanescope
