#include "core/sass/slice.hpp"

#include <cmath>
#include <ranges>

namespace lanescope {
namespace {

using Kind = Variation::Kind;

constexpr std::size_t max_steps = 512;
constexpr int max_sweeps = 16;

Variation constant(std::int64_t number) { return {Kind::same, number}; }

// Like the GPU's arithmetic, these wrap round.
std::optional<std::int64_t> apply(auto operation, std::optional<std::int64_t> a, std::optional<std::int64_t> b) {
  return a && b ? std::optional<std::int64_t>(static_cast<std::int32_t>(operation(*a, *b))) : std::nullopt;
}

// Of an operation that is not followed.
Variation mixed(const Variation& a, const Variation& b) {
  if (a.kind == Kind::unset || b.kind == Kind::unset) return {};
  if (a.kind == Kind::loaded || b.kind == Kind::loaded) return {Kind::loaded, {}, std::max(a.load, b.load)};
  const Kind kind = std::max(a.kind, b.kind);
  return {kind == Kind::in_steps ? Kind::computed : kind};
}

Variation either(const Variation& a, const Variation& b) {
  if (a == b || a.kind == Kind::unset || b.kind == Kind::unset) return a.kind == Kind::unset ? b : a;
  return a.kind == Kind::in_steps && b.kind == Kind::in_steps ? Variation{Kind::in_steps} : mixed(a, b);
}

Variation sum(const Variation& a, const Variation& b) {
  if (a.kind == Kind::in_steps && b.kind == Kind::same) return a;
  if (a.kind == Kind::same && b.kind == Kind::in_steps) return b;
  if (a.kind != b.kind || a.kind > Kind::in_steps) return mixed(a, b);
  return {a.kind, apply(std::plus(), a.number, b.number)};
}

Variation product(const Variation& a, const Variation& b) {
  if (a == constant(0) || b == constant(0)) return constant(0);
  const auto [lesser, greater] = std::minmax(a.kind, b.kind);
  if (lesser != Kind::same || greater > Kind::in_steps) return mixed(a, b);
  return {greater, apply(std::multiplies(), a.number, b.number)};
}

Variation shifted(const Variation& value, const Variation& by) {
  if (by.kind != Kind::same) return mixed(value, by);
  return product(value, {Kind::same, by.number.transform([](std::int64_t bits) { return 1LL << (bits & 31); })});
}

Variation special_register(std::string_view name) {
  if (name == "SR_TID.X" || name == "SR_LANEID") return {Kind::in_steps, 1};
  return {name.ends_with("MASK") ? Kind::computed : Kind::same};
}

// The compiler also makes a small integer as a pair of 16-bit floats, whose least bit stands for 2^-24.
std::optional<Variation> integer_as_floats(const Operands& operands) {
  constexpr double least_normal = 0x1p-14;
  if (operands.texts.size() != 5 || operands.texts[1] != "-RZ" || operands.texts[3] != "0") return std::nullopt;
  const double low = std::strtod(std::string(operands.texts[4]).c_str(), nullptr);
  return low >= 0 && low <= least_normal ? std::optional(constant(std::llround(std::ldexp(low, 24)))) : std::nullopt;
}

}  // namespace

Slice Slice::of_address(DataFlow& flow, std::uint32_t access) {
  return {flow, access, flow.operands_of(access).address().value_or(RegisterUse::in_guard)};
}

Slice Slice::of_inputs(DataFlow& flow, std::uint32_t instruction) { return {flow, instruction, std::nullopt}; }

Slice::Slice(DataFlow& flow, std::uint32_t instruction, std::optional<std::size_t> operand) : flow_(flow) {
  const std::vector<Input> asked = inputs_of(instruction, operand);
  std::vector<const std::vector<Input>*> pending{&asked};
  for (std::size_t next = 0; next < pending.size(); ++next) {
    for (const Input& input : *pending[next]) {
      for (const std::uint32_t writer : input.writers.instructions) {
        if (steps_.size() < max_steps && !steps_.contains(writer))
          pending.push_back(&(steps_[writer] = {inputs_of(writer, std::nullopt)}).inputs);
      }
    }
  }
  // What a loop carries round is at first taken to be like what enters it.
  bool has_changed = true;
  for (int sweep = 0; has_changed && sweep < max_sweeps; ++sweep) {
    has_changed = false;
    for (auto& [writer, step] : steps_) {
      const Variation result = result_of(writer, step);
      has_changed |= std::exchange(step.result, result) != result;
    }
  }
  variation_ = operand ? constant(0) : mixture_of(asked);
  for (const Input& input : asked | std::views::take(operand ? asked.size() : 0))
    variation_ = sum(variation_, value_of(input));
  if (has_changed || variation_.kind == Kind::unset) variation_ = {Kind::unknown};
}

bool Slice::has(const std::function<bool(std::uint32_t)>& test) const {
  return std::ranges::any_of(steps_ | std::views::keys, test);
}

// Of a wide value, only the lowest register is followed. Uniform registers are the same for all threads anyway.
std::vector<Slice::Input> Slice::inputs_of(std::uint32_t instruction, std::optional<std::size_t> operand) {
  std::vector<Input> inputs;
  for (const RegisterUse& use : flow_.operands_of(instruction).uses) {
    const bool is_uniform =
        use.first.file == Register::File::uniform || use.first.file == Register::File::uniform_predicate;
    if (!use.is_written && !is_uniform && operand.value_or(use.operand) == use.operand)
      inputs.push_back({use.operand, flow_.writers_of(instruction, use.first)});
  }
  return inputs;
}

Variation Slice::value_of(const Input& input) const {
  Variation value{input.writers.is_complete ? Kind::unset : Kind::unknown};
  for (const std::uint32_t writer : input.writers.instructions)
    value = either(value, steps_.contains(writer) ? steps_.at(writer).result : Variation{Kind::unknown});
  return value;
}

Variation Slice::mixture_of(const std::vector<Input>& inputs) const {
  Variation all{Kind::same};
  for (const Input& input : inputs) all = mixed(all, value_of(input));
  return all;
}

Variation Slice::operand_value(const Step& step, std::size_t operand, std::string_view text) const {
  const auto input = std::ranges::find(step.inputs, operand, &Input::operand);
  if (input == step.inputs.end()) return {Kind::same, number_in(text)};
  return text.starts_with('-') ? product(value_of(*input), constant(-1)) : value_of(*input);
}

Variation Slice::result_of(std::uint32_t instruction, const Step& step) const {
  const Instruction read(flow_.code().sass[instruction]);
  const Operands& operands = flow_.operands_of(instruction);
  if (read.flow() == Instruction::Flow::call) return {Kind::unknown};
  if (read.opcode() == "S2R") return special_register(operands.texts.back());
  if (read.opcode() == "ELECT") return {Kind::computed};
  if (const std::optional<Variation> known = arithmetic_of(instruction, step)) return *known;
  const Variation inputs = mixture_of(step.inputs);
  if (read.opcode() == "VOTE" && inputs.kind != Kind::unset) return {Kind::same};
  // Each thread has its own local memory, and its own result of an atomic.
  const bool is_own = read.opcode() == "LDL" || read.opcode().starts_with("ATOM");
  const bool loads = read.opcode().starts_with("LD") || read.is_one_of({"TEX", "TLD", "TLD4", "SULD"});
  return is_own || (loads && inputs.kind > Kind::same) ? Variation{Kind::loaded, {}, instruction} : inputs;
}

// A guard is left out: it says which threads take part, and not how their values differ.
std::optional<Variation> Slice::arithmetic_of(std::uint32_t instruction, const Step& step) const {
  const Instruction read(flow_.code().sass[instruction]);
  const Operands& operands = flow_.operands_of(instruction);
  const auto is_a_carry = [](const RegisterUse& use) {
    return use.first.file == Register::File::predicate && !use.is_written && use.operand != RegisterUse::in_guard;
  };
  if (read.has("HI") || std::ranges::any_of(operands.uses, is_a_carry)) return std::nullopt;
  const auto source = [&](std::size_t index) {
    index += operands.results;
    return index < operands.texts.size() ? operand_value(step, index, operands.texts[index]) : constant(0);
  };
  if (read.opcode() == "MOV") return source(0);
  if (read.opcode() == "HFMA2") return integer_as_floats(operands);
  if (read.is_one_of({"IADD", "IADD3", "VIADD"})) return sum(sum(source(0), source(1)), source(2));
  if (read.opcode() == "IMAD") return sum(product(source(0), source(1)), source(2));
  if (read.opcode() == "LEA") return sum(shifted(source(0), source(2)), source(1));
  if (read.opcode() == "SHF" && read.has("L")) return shifted(source(0), source(1));
  return std::nullopt;
}

}  // namespace lanescope
