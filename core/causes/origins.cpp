#include "core/causes/origins.hpp"

namespace lanescope {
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

Mix Origins::resolve(const Mix& mix, int depth) {
  Mix shares{.is_incomplete = mix.is_incomplete};
  for (const auto& [origin, amount] : mix.parts) shares.add(shares_of(origin, depth), amount);
  shares.scale_to(1);
  return shares;
}

const Mix& Origins::shares_of(Origin origin, int depth) {
  // A recursive function comes back here, and finds this.
  const auto [known, is_new] = shares_.try_emplace(origin, Mix{.is_incomplete = true});
  Mix& shares = known->second;
  if (!is_new || depth > max_depth) return shares;

  const BlockId block = graph_.order()[origin.rank];
  if (origin.kind == Origin::Kind::earlier_trips) return shares = resolve(from_earlier_trips(block), depth + 1);
  if (origin.kind == Origin::Kind::callee) return shares = resolve(from_callee(block), depth + 1);
  if (origin.kind == Origin::Kind::callers && block != 0) return shares = resolve(from_callers(block), depth + 1);
  return shares = {{{origin, 1}}};
}

// The threads that one trip round the loop loses.
Mix Origins::from_earlier_trips(BlockId header) const {
  Mix mix;
  for (const BlockId from : graph_[header].predecessors) {
    if (!counted_.ran(from) || !graph_.goes_back(from, header)) continue;
    const Traffic traffic = counted_.along(from, header);
    if (traffic.warps > 0) mix.add(flow_.along(from, traffic), traffic.warps);
  }
  std::erase_if(mix.parts, [&](const Mix::Part& part) {
    return part.origin <= Origin{graph_[header].rank, Origin::Kind::earlier_trips};
  });
  return mix;
}

Mix Origins::from_callers(BlockId function) const {
  Mix mix;
  for (const BlockId callee : {function, no_block}) {
    if (!calls_.contains(callee) || (callee == no_block && !called_indirectly_.contains(function))) continue;
    for (const BlockId call : calls_.at(callee)) {
      const Traffic traffic = counted_.through(call);
      mix.add(flow_.at(call), traffic.warps);
      mix.add(split_of(call), std::max(0.0, counted_.through(function).idle() - traffic.idle()) * traffic.warps);
    }
  }
  return mix;
}

// A function may return before its threads have rejoined.
Mix Origins::from_callee(BlockId call) const {
  Mix mix = split_of(call);
  mix.scale_to(counted_.through(call).threads);
  const auto returns = returns_.find(graph_[call].callee);
  if (returns == returns_.end()) return mix;
  for (const BlockId block : returns->second) {
    Mix own = flow_.at(block);
    std::erase_if(own.parts, [](const Mix::Part& part) { return part.origin.kind == Origin::Kind::callers; });
    if (graph_[block].is_conditional) own.add(split_of(block), 1);
    mix.add(own, counted_.through(block).warps);
  }
  return mix;
}

Mix Origins::split_of(BlockId block) const {
  const Block& own = graph_[block];
  const bool splits = counted_.splits_at(block).value_or(1) > 0;
  return splits ? Mix{{{{own.rank, Origin::Kind::split}, 1}}} : Mix();
}

}  // namespace lanescope
