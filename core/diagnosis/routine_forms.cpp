#include "core/diagnosis/routine_forms.hpp"

namespace lanescope {
namespace {

constexpr std::string_view routine = "library_routine";

constexpr CauseForm trigonometry{
    routine, "slow path of sin, cos or tan",
    "For a huge argument, these functions take a slow path that has a loop and may use local memory.",
    "Keep the argument small: reduce it yourself, or use sinpi and cospi. If fewer digits will do, use __sinf and "
    "__cosf."};
constexpr CauseForm power{
    routine, "branch inside pow", "pow treats special arguments apart, and works in double precision.",
    "Multiply if the exponent is a small integer, and use sqrt, cbrt or exp2 where they fit. If fewer digits will do, "
    "use powf or __powf."};
constexpr CauseForm integer_division{
    routine, "slow path of an integer division",
    "A division or a remainder calls a long routine for the threads whose numbers do not fit in 32 bits.",
    "Use 32-bit numbers, or a divisor that is known at compile time."};
constexpr CauseForm division{
    routine, "slow path of a division",
    "A division calls a long routine for the threads whose numbers are zero, tiny, huge or not finite.",
    "Keep such numbers away from it, or multiply by a reciprocal that is worked out once. If fewer digits will do, use "
    "__fdividef."};
constexpr CauseForm root{
    routine, "slow path of a square root",
    "A square root calls a routine for the threads whose argument is zero, tiny, negative or not finite.",
    "Keep such numbers away from it, or compare squares instead. If fewer digits will do, use rsqrtf or compile with "
    "--prec-sqrt=false."};
constexpr CauseForm another{routine, "branch inside a library routine",
                            "A routine that this line calls treats some arguments apart.",
                            "Look for a cheaper form of the operation, such as an intrinsic or single precision."};

struct Known {
  std::string_view in_symbol;
  const CauseForm* form;
  bool is_slow_path = true;  // else every thread calls it
};
constexpr std::array<Known, 9> known_routines{{{"trig_reduction", &trigonometry},
                                               {"_pow", &power, false},
                                               {"_div_s", &integer_division},
                                               {"_div_u", &integer_division},
                                               {"_rem_", &integer_division},
                                               {"_div_", &division},
                                               {"rcp_", &division},
                                               {"sqrt_", &root},
                                               {"", &another, false}}};

const Known* known_as(const Function* function) {
  if (function == nullptr || !is_routine(*function)) return nullptr;
  const std::string_view name = std::string_view(function->symbol).substr(function->symbol.rfind('$') + 1);
  return std::ranges::find_if(known_routines, [&](const Known& each) { return name.contains(each.in_symbol); });
}

// The slow path of sinf is inlined, and only this limit on the argument shows it.
bool tests_for_a_huge_angle(DataFlow& flow, const Block& block) {
  const std::optional<int> guard = Instruction(flow.code().sass[block.last]).guard();
  if (block.ending != Instruction::Flow::branch || !guard) return false;
  const Register predicate{Register::File::predicate, static_cast<std::uint8_t>(*guard)};
  return std::ranges::any_of(flow.writers_of(block.last, predicate).instructions, [&](std::uint32_t writer) {
    return std::ranges::contains(flow.operands_of(writer).texts, "105615");
  });
}

bool is_in_inlined_trigonometry(DataFlow& flow, std::uint32_t instruction) {
  constexpr int max_blocks_up = 12;
  const FlowGraph& graph = flow.graph();
  const BlockId own = graph.block_of(instruction);
  if (instruction == graph[own].last && tests_for_a_huge_angle(flow, graph[own])) return true;
  BlockId below = own;
  for (int step = 0; step < max_blocks_up && graph[below].dominator != no_block; ++step) {
    const BlockId above = graph[below].dominator;
    if (graph[below].predecessors.size() == 1 && tests_for_a_huge_angle(flow, graph[above])) return true;
    below = above;
  }
  return false;
}

}  // namespace

const CauseForm* routine_form_at(DataFlow& flow, std::uint32_t instruction) {
  const Code& code = flow.code();
  if (const Known* inside = known_as(function_at(code, instruction))) return inside->form;
  const Block& block = flow.graph()[flow.graph().block_of(instruction)];
  for (const BlockId next : block.successors) {
    const std::uint32_t last = flow.graph()[next].last;
    const Known* called = known_as(function_called_by(code, last));
    if (instruction == block.last && called != nullptr && called->is_slow_path &&
        flow.graph()[next].predecessors.size() == 1)
      return called->form;
  }
  return is_in_inlined_trigonometry(flow, instruction) ? &trigonometry : nullptr;
}

void move_to_caller(Cause& cause, const KernelCounts& counts) {
  if (const std::optional<RoutineCalls::Call> call = counts.routines().call_behind(cause.instruction)) {
    cause.instruction = call->instruction;
    cause.has_other_callers = !call->is_on_the_only_line;
  }
  cause.root = cause.instruction;
}

}  // namespace lanescope
