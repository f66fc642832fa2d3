#include "core/topics/threads/origins.hpp"

namespace lanescope::threads {
namespace {

using Flow = Instruction::Flow;

constexpr int max_depth = 200;

}  // namespace

Origins::Origins(const CountedGraph& counted, const IdleFlow& flow)
    : counted_(counted), graph_(counted.graph), flow_(flow) {
  for (const BlockId block : graph_.order()) {
    if (!counted.ran(block)) continue;
    if (graph_[block].ending == Flow::call) calls_[graph_[block].callee].push_back(block);
    if (graph_[block].ending == Flow::ret) returns_[graph_[block].function].push_back(block);
  }
  for (BlockId function = 1; function < graph_.size(); ++function) {
    if (graph_[function].function != function || !counted.ran(function)) continue;
    double called = 0;
    for (const BlockId call : calls_[function]) called += counted.through(call).threads;
    if (called >= counted.through(function).threads) continue;
    called_indirectly_.insert(function);
    std::ranges::copy(returns_[function], std::back_inserter(returns_[no_block]));
  }
}

IdleThreads Origins::resolve(const IdleThreads& idle, int depth) {
  IdleThreads shares{.is_incomplete = idle.is_incomplete};
  for (const auto& [origin, amount] : idle.parts) shares.add(shares_of(origin, depth), amount);
  shares.scale_to(1);
  return shares;
}

std::span<const BlockId> Origins::calls_of(BlockId function) const {
  const auto calls = calls_.find(function);
  return calls == calls_.end() ? std::span<const BlockId>() : calls->second;
}

const IdleThreads& Origins::shares_of(Origin origin, int depth) {
  // A recursive function comes back here, and finds this.
  const auto [known, is_new] = shares_.try_emplace(origin, IdleThreads{.is_incomplete = true});
  IdleThreads& shares = known->second;
  if (!is_new || depth > max_depth) return shares;

  const BlockId block = graph_.order()[origin.rank];
  if (origin.kind == Origin::Kind::earlier_iterations)
    return shares = resolve(from_earlier_iterations(block), depth + 1);
  if (origin.kind == Origin::Kind::callee) return shares = resolve(from_callee(block), depth + 1);
  if (origin.kind == Origin::Kind::callers && block != 0) return shares = resolve(from_callers(block), depth + 1);
  return shares = {{{origin, 1}}};
}

// The threads that one iteration of the loop loses.
IdleThreads Origins::from_earlier_iterations(BlockId header) const {
  IdleThreads idle;
  for (const BlockId from : graph_[header].predecessors) {
    if (!counted_.ran(from) || !graph_.goes_back(from, header)) continue;
    const Executions executions = counted_.along(from, header);
    if (executions.warps > 0) idle.add(flow_.along(from, executions), executions.warps);
  }
  std::erase_if(idle.parts, [&](const IdleThreads::Part& part) {
    return part.origin <= Origin{graph_[header].rank, Origin::Kind::earlier_iterations};
  });
  return idle;
}

IdleThreads Origins::from_callers(BlockId function) const {
  IdleThreads idle;
  for (const BlockId callee : {function, no_block}) {
    if (!calls_.contains(callee) || (callee == no_block && !called_indirectly_.contains(function))) continue;
    for (const BlockId call : calls_.at(callee)) {
      const Executions executions = counted_.through(call);
      idle.add(flow_.at(call), executions.warps);
      idle.add(divergence_at(call),
               std::max(0.0, counted_.through(function).idle() - executions.idle()) * executions.warps);
    }
  }
  return idle;
}

// A function may return before its threads have reconverged.
IdleThreads Origins::from_callee(BlockId call) const {
  IdleThreads idle = divergence_at(call);
  idle.scale_to(counted_.through(call).threads);
  const auto returns = returns_.find(graph_[call].callee);
  if (returns == returns_.end()) return idle;
  for (const BlockId block : returns->second) {
    IdleThreads own = flow_.at(block);
    std::erase_if(own.parts, [](const IdleThreads::Part& part) { return part.origin.kind == Origin::Kind::callers; });
    if (graph_[block].is_conditional) own.add(divergence_at(block), 1);
    idle.add(own, counted_.through(block).warps);
  }
  return idle;
}

IdleThreads Origins::divergence_at(BlockId block) const {
  const Block& own = graph_[block];
  const bool diverges = counted_.divergences_at(block).value_or(1) > 0;
  return diverges ? IdleThreads{{{{own.rank, Origin::Kind::divergence}, 1}}} : IdleThreads();
}

}  // namespace lanescope::threads
