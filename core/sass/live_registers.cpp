#include "core/sass/live_registers.hpp"

#include <bitset>
#include <ranges>

#include "core/sass/operands.hpp"

namespace lanescope {
namespace {

using Registers = std::bitset<255>;

struct Effect {
  Registers read;
  Registers written;
  bool is_guarded = false;

  [[nodiscard]] Registers before(const Registers& after) const {
    return read | (is_guarded ? after : after & ~written);
  }
};

Effect effect_of(const std::string& sass) {
  Effect effect{.is_guarded = sass.starts_with('@')};
  for (const RegisterUse& use : Operands(sass).uses) {
    if (use.first.file != Register::File::general) continue;
    (use.is_written ? effect.written : effect.read) |= (Registers().set() >> (255 - use.count)) << use.first.number;
  }
  return effect;
}

// A guarded write keeps the old value for some threads, but only if there is one.
std::vector<Registers> written_before_each(const FlowGraph& graph, const std::vector<Effect>& effects) {
  std::vector<Registers> at_start(graph.size());
  std::vector<Registers> before(effects.size());
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const BlockId id : graph.order()) {
      Registers written = graph[id].function == id && id != 0 ? Registers().set() : at_start[id];
      for (std::uint32_t i = graph[id].first; i <= graph[id].last; ++i)
        written = (before[i] = written) | effects[i].written;
      if (graph[id].ending == Instruction::Flow::call) written.set();
      for (const BlockId next : graph[id].successors)
        has_changed |= std::exchange(at_start[next], at_start[next] | written) != at_start[next];
    }
  }
  return before;
}

}  // namespace

std::vector<std::uint8_t> live_registers(const Code& code, const FlowGraph& graph) {
  constexpr std::size_t stack_pointer = 1;
  std::vector<Effect> effects;
  std::ranges::transform(code.sass, std::back_inserter(effects), effect_of);
  const std::vector<Registers> written = written_before_each(graph, effects);
  std::vector<Registers> at_start(graph.size());
  std::vector<std::uint8_t> counts(code.size());
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const BlockId id : graph.order() | std::views::reverse) {
      const Block& block = graph[id];
      Registers live = block.callee == no_block ? Registers() : at_start[block.callee];
      for (const BlockId next : block.successors) live |= at_start[next];
      for (std::uint32_t i = block.last + 1; i-- > block.first;) {
        live = effects[i].before(live) & written[i];
        counts[i] = (live | effects[i].written).set(stack_pointer).count();
      }
      has_changed |= std::exchange(at_start[id], live) != live;
    }
  }
  return counts;
}

}  // namespace lanescope
