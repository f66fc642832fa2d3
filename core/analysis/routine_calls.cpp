#include "core/analysis/routine_calls.hpp"

#include "core/sass/instruction.hpp"

namespace lanescope {
namespace {

std::uint64_t executions_of(const Kernel& kernel, std::uint32_t instruction) {
  std::uint64_t sum = 0;
  for (const ShapeCounts& shape : kernel.shapes) {
    if (const Column& warps = shape.columns[Metric::warp_instructions]; !warps.empty()) sum += warps[instruction];
  }
  return sum;
}

}  // namespace

bool is_routine(const Function& function) {
  return function.symbol.contains("__internal_") || function.symbol.contains("__cuda_sm");
}

const Function* function_at(const Code& code, std::uint32_t instruction) {
  const auto next = std::ranges::upper_bound(code.functions, instruction, {}, &Function::first_instruction);
  return next == code.functions.begin() ? nullptr : &next[-1];
}

const Function* function_called_by(const Code& code, std::uint32_t instruction) {
  const Instruction call(code.sass[instruction]);
  if (call.flow() != Instruction::Flow::call) return nullptr;
  const std::vector<std::uint32_t> targets = call.targets();
  const std::optional<std::uint32_t> first =
      targets.empty() ? std::nullopt : code.instruction_at(targets.front(), instruction);
  const auto called = std::ranges::find_if(code.functions, [&](const Function& each) {
    return each.symbol == call.callee() || each.first_instruction == first;
  });
  return called == code.functions.end() ? nullptr : &*called;
}

RoutineCalls::RoutineCalls(const Kernel& kernel) : code_(&kernel.code) {
  const Code& code = kernel.code;
  if (std::ranges::none_of(code.functions, is_routine)) return;
  by_function_.resize(code.functions.size());
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    const Function* called = code.sass[i].contains("CALL") ? function_called_by(code, i) : nullptr;
    if (called == nullptr || !is_routine(*called) || executions_of(kernel, i) == 0) continue;
    // The kernel comes first, so the call behind a routine that calls another is known by now.
    const Call own = call_behind(i).value_or(Call{i});
    std::optional<Call>& known = by_function_[called - code.functions.data()];
    if (!known) known = own;
    known->is_on_the_only_line = known->is_on_the_only_line && own.is_on_the_only_line &&
                                 code.location[known->instruction] == code.location[own.instruction];
    if (executions_of(kernel, own.instruction) > executions_of(kernel, known->instruction))
      known->instruction = own.instruction;
  }
}

std::optional<RoutineCalls::Call> RoutineCalls::call_behind(std::uint32_t instruction) const {
  const Function* function = by_function_.empty() ? nullptr : function_at(*code_, instruction);
  return function == nullptr ? std::nullopt : by_function_[function - code_->functions.data()];
}

std::int32_t RoutineCalls::location_of(std::uint32_t instruction) const {
  const std::optional<Call> call =
      code_->location[instruction] == no_location ? call_behind(instruction) : std::nullopt;
  return code_->location[call && call->is_on_the_only_line ? call->instruction : instruction];
}

}  // namespace lanescope
