#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace lanescope {

// Reads one line of SASS, such as "@!P0 BRA 0x150". It points into the text.
class Instruction {
 public:
  enum class Flow : std::uint8_t { onward, branch, indirect_branch, call, ret, exit };

  explicit Instruction(std::string_view sass);

  [[nodiscard]] Flow flow() const { return flow_; }
  [[nodiscard]] std::string_view opcode() const { return opcode_; }        // without its modifiers
  [[nodiscard]] std::string_view modifiers() const { return modifiers_; }  // ".E.64"
  [[nodiscard]] std::string_view operands() const { return operands_; }
  [[nodiscard]] std::string_view guard_text() const { return guard_; }  // "!P0"
  [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> opcodes) const;
  [[nodiscard]] bool has(std::string_view modifier) const;  // "64"
  // Whether a thread may go on to the next instruction without branching.
  [[nodiscard]] bool is_conditional() const;
  // Where it may branch to, as offsets in its section. A listing from Nsight Compute has none for an indirect branch.
  [[nodiscard]] std::vector<std::uint32_t> targets() const;
  // The name that a call ends with, unless it goes through a register.
  [[nodiscard]] std::string_view callee() const;

  [[nodiscard]] bool calls_through_register() const { return flow_ == Flow::call && callee().empty(); }

  // 0 to 6 for P0 to P6.
  static constexpr int predicates = 7;
  [[nodiscard]] std::optional<int> guard() const;
  // Whether a thread for which its guard is false loses no work: it is a branch or padding, or the guard is
  // one for the whole warp.
  [[nodiscard]] bool is_harmless_to_skip() const;

 private:
  std::string_view guard_;
  std::string_view opcode_;
  std::string_view modifiers_;
  std::string_view operands_;
  Flow flow_ = Flow::onward;
};

}  // namespace lanescope
