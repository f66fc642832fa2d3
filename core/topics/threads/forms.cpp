#include "core/topics/threads/forms.hpp"

#include "core/diagnosis/routine_forms.hpp"
#include "core/sass/slice.hpp"
#include "core/topics/threads/topic.hpp"

namespace lanescope::threads {
namespace {

// More than this is work that the warp could share.
constexpr std::size_t max_instructions_of_a_job = 48;

bool is_a_single_thread(const Kernel& kernel) {
  return std::ranges::all_of(kernel.shapes, [](const ShapeCounts& each) {
    const auto is_one_block = [](const Grid& grid) { return volume(grid.size) == 1; };
    return each.shape.block && volume(*each.shape.block) == 1 && std::ranges::all_of(each.shape.grids, is_one_block);
  });
}

// A loop that loads without a cache and stores nothing is a wait.
bool has_a_working_loop(DataFlow& flow, std::uint32_t condition, const IdledCode& idled) {
  const FlowGraph& graph = flow.graph();
  return std::ranges::any_of(idled.instructions, [&](std::uint32_t i) {
    const BlockId loop = graph[graph.block_of(i)].loop;
    const Instruction instruction(flow.code().sass[i]);
    const bool only_waits = instruction.has("STRONG") || !flow.operands_of(i).address();
    return loop != no_block && !graph.is_in_loop(graph.block_of(condition), loop) && !only_waits;
  });
}

// As in `threadIdx.x < step`, which leaves the threads that work together.
bool keeps_the_first_threads(DataFlow& flow, std::uint32_t condition, const Slice& inputs) {
  const auto is_such_a_test = [&](std::uint32_t i) {
    const Instruction test(flow.code().sass[i]);
    return test.opcode() == "ISETP" && !test.has("EQ") && !test.has("NE");
  };
  const auto scrambles = [&](std::uint32_t i) {
    return Instruction(flow.code().sass[i]).is_one_of({"LOP3", "IMAD"}) && !flow.code().sass[i].contains("RZ, RZ");
  };
  return (is_such_a_test(condition) || inputs.has(is_such_a_test)) && !inputs.has(scrambles);
}

std::vector<IdledCode> idled_by_each(const Diagnosis& diagnosis, const KernelCounts& counts,
                                     const std::vector<bool>& is_wanted) {
  std::vector<IdledCode> idled(diagnosis.causes.size(), {{}, true});
  for (std::uint32_t i = 0; i < counts.kernel().code.size(); ++i) {
    for (const Charge& charge : diagnosis.charges_on(i)) {
      if (is_wanted[charge.cause]) idled[charge.cause].instructions.push_back(i);
    }
  }
  // The other threads idle too while they wait for the one.
  for (IdledCode& each : idled) {
    std::vector<std::uint32_t> alone = each.instructions;
    std::erase_if(alone, [&](std::uint32_t i) { return counts.of(i).working() > counts.of(i).warp_instructions(); });
    each.has_one_thread = 10 * counts.of(alone).lost() >= 9 * counts.of(each.instructions).lost();
  }
  return idled;
}

const CauseForm* form_of(const Cause& cause, DataFlow& flow, const IdledCode& idled, const Kernel& kernel) {
  if (cause.is(kind::partial_warp)) return is_a_single_thread(kernel) ? &form::single_thread_kernel : nullptr;
  if (cause.is(kind::unknown) || !kernel.code.has_sass()) return nullptr;
  if (const CauseForm* routine = routine_form_at(flow, cause.instruction)) return routine;
  const Instruction instruction(kernel.code.sass[cause.instruction]);
  if (instruction.calls_through_register() && !instruction.is_conditional()) return &form::indirect_call;
  return cause.is(kind::loop) || cause.is_never_true ? nullptr : form_by_design(flow, cause.instruction, idled);
}

}  // namespace

const CauseForm* form_by_design(DataFlow& flow, std::uint32_t condition, const IdledCode& idled) {
  const auto has = [&](std::initializer_list<std::string_view> opcodes) {
    return std::ranges::any_of(idled.instructions,
                               [&](std::uint32_t i) { return Instruction(flow.code().sass[i]).is_one_of(opcodes); });
  };
  const bool could_be_a_reduction = has({"LDS"}) && has({"STS"}) && !has({"LDG", "STG", "MUFU", "CALL"});
  if (!idled.has_one_thread && !could_be_a_reduction) return nullptr;
  const Slice inputs = Slice::of_inputs(flow, condition);
  if (inputs.variation().kind != Variation::Kind::computed) return nullptr;  // the data decides

  const bool is_short =
      idled.instructions.size() <= max_instructions_of_a_job && !has_a_working_loop(flow, condition, idled);
  if (idled.has_one_thread && (is_short || has({"UBLKCP", "UTMALDG", "UTMASTG", "UTCHMMA"}))) return &form::one_thread;
  return could_be_a_reduction && is_short && keeps_the_first_threads(flow, condition, inputs) ? &form::reduction
                                                                                              : nullptr;
}

void find_forms(Diagnosis& diagnosis, const KernelCounts& counts, const FlowGraph& graph) {
  std::vector<bool> is_shown;
  is_shown.reserve(diagnosis.causes.size());
  for (const Cause& cause : diagnosis.causes) is_shown.push_back(topic().is_notable(cause.lost, counts.total()));
  if (!std::ranges::contains(is_shown, true)) return;
  const std::vector<IdledCode> idled = idled_by_each(diagnosis, counts, is_shown);
  DataFlow flow(counts.kernel().code, graph);
  for (std::size_t id = 0; id < idled.size(); ++id) {
    Cause& cause = diagnosis.causes[id];
    if (!is_shown[id] && !counts.routines().call_behind(cause.instruction)) continue;
    cause.form = form_of(cause, flow, idled[id], counts.kernel());
    if (cause.form != nullptr) {
      move_to_caller(cause, counts);
    } else if (const BlockId block = graph.block_of(cause.instruction);
               cause.is(kind::loop) && graph.leaves_loop(block)) {
      cause.root = graph[graph[graph[block].loop].predecessors.back()].last;  // the jump back, also for a `break`
    }
  }
}

}  // namespace lanescope::threads
