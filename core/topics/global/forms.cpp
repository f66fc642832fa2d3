#include "core/topics/global/forms.hpp"

#include <ranges>

#include "core/diagnosis/routine_forms.hpp"
#include "core/sass/operand_widths.hpp"
#include "core/sass/slice.hpp"

namespace lanescope::global {
namespace {

constexpr std::uint32_t neighbourhood = 64;  // instructions

auto instructions_near(const Code& code, std::uint32_t instruction) {
  return std::views::iota(instruction - std::min(instruction, neighbourhood),
                          std::min<std::uint32_t>(instruction + neighbourhood, code.size()));
}

// What stands in an access's brackets.
struct Address {
  std::optional<Register> base;
  std::int64_t offset = 0;
};

Address address_of(DataFlow& flow, std::uint32_t access) {
  const Operands& operands = flow.operands_of(access);
  const std::optional<std::size_t> operand = operands.address();
  if (!operand) return {};
  const std::string_view text = operands.texts[*operand];
  Address address{.offset = number_in(text.substr(text.rfind('+') + 1)).value_or(0)};
  for (const RegisterUse& use : operands.uses) {
    if (use.operand == *operand && use.first.file == Register::File::general) address.base = use.first;
  }
  return address;
}

// Whether an access nearby goes to another place within the same step, from the same pointer.
bool has_other_fields(DataFlow& flow, std::uint32_t access, std::int64_t step) {
  const Address own = address_of(flow, access);
  return own.base && std::ranges::any_of(instructions_near(flow.code(), access), [&](std::uint32_t i) {
           const Address other = address_of(flow, i);
           return other.base == own.base && other.offset != own.offset && std::abs(other.offset - own.offset) < step &&
                  flow.writers_of(i, *own.base).instructions == flow.writers_of(access, *own.base).instructions;
         });
}

// The start was loaded before the loop, which only moves on from there.
bool walks_on_from_a_loaded_start(const DataFlow& flow, std::uint32_t access, const Slice& address) {
  const FlowGraph& graph = flow.graph();
  const BlockId loop = graph[graph.block_of(access)].loop;
  const auto is_in_loop = [&](std::uint32_t i) { return graph.is_in_loop(graph.block_of(i), loop); };
  const auto scrambles = [&](std::uint32_t i) { return is_in_loop(i) && flow.code().sass[i].contains("LOP3"); };
  return loop != no_block && !is_in_loop(address.variation().load) && address.has(is_in_loop) &&
         !address.has(scrambles);
}

// Else a warp may hold several rows, or have gaps.
bool has_whole_warps_in_a_row(const KernelCounts& counts, std::uint32_t access) {
  const Counts own = counts.of(access);
  return own.threads_per_warp(own.working()) > 0.9 * warp_size &&
         std::ranges::all_of(counts.kernel().shapes, [](const ShapeCounts& each) {
           return !each.shape.block || (*each.shape.block)[0] >= warp_size;
         });
}

bool is_at_a_fixed_place_on_the_stack(DataFlow& flow, std::uint32_t access) {
  constexpr Register stack_pointer{Register::File::general, 1};
  return address_of(flow, access).base == stack_pointer;
}

bool is_local_access(const Code& code, std::uint32_t i) {
  return (code.sass[i].contains("LDL") || code.sass[i].contains("STL")) &&
         Instruction(code.sass[i]).is_one_of({"LDL", "STL"});
}

}  // namespace

void find_form_of_scattering(Cause& cause, DataFlow& flow, const KernelCounts& counts) {
  const std::uint32_t access = cause.instruction;
  const Slice address = Slice::of_address(flow, access);
  const auto& [kind, step, load] = address.variation();
  if (kind == Variation::Kind::loaded) {
    cause.form = walks_on_from_a_loaded_start(flow, access, address) ? &form::own_run : &form::gather;
    cause.root = load;
  } else if (kind != Variation::Kind::in_steps) {
    return;
  } else if (!step || std::abs(*step) > bytes_of_access(Instruction(flow.code().sass[access]))) {
    const bool is_a_struct = step && has_other_fields(flow, access, std::abs(*step));
    cause.form = is_a_struct ? &form::array_of_structs : &form::stride;
    if (is_a_struct) cause.root = flow.writers_of(access, *address_of(flow, access).base).instructions.at(0);
  } else if (has_whole_warps_in_a_row(counts, access)) {
    cause.form = &form::misaligned;
  }
}

void find_form_of_local_memory(Cause& cause, DataFlow& flow, const KernelCounts& counts) {
  const Code& code = flow.code();
  const std::uint32_t access = cause.instruction;
  cause.form = routine_form_at(flow, access);
  if (cause.form != nullptr) return move_to_caller(cause, counts);

  const Block& block = flow.graph()[flow.graph().block_of(access)];
  const bool is_fixed = is_at_a_fixed_place_on_the_stack(flow, access);
  const auto is_indexed = [&](std::uint32_t i) {
    return is_local_access(code, i) && !is_at_a_fixed_place_on_the_stack(flow, i) &&
           flow.graph()[flow.graph().block_of(i)].function == block.function;
  };
  const bool leaves_the_code =
      code.sass[block.last].contains("CALL.ABS") && function_called_by(code, block.last) == nullptr;
  if (is_fixed && leaves_the_code && code.sass[access].contains("STL")) {
    cause.form = &form::printf_arguments;
  } else if (!is_local_access(code, access) || std::ranges::any_of(std::views::iota(0UZ, code.size()), is_indexed)) {
    cause.form = &form::local_array;  // whose other accesses may have constant indices
  } else {
    cause.form = block.function == 0 ? &form::spill : &form::call_stack;
  }
  cause.root = flow.graph()[block.function].first;
}

}  // namespace lanescope::global
