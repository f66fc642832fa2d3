#include "core/causes/idle_flow.hpp"

#include <span>
#include <utility>

namespace lanescope {
namespace {

using Flow = Instruction::Flow;

constexpr double rounding = 1e-9;
// These keep the time linear.
constexpr std::size_t max_origins = 24;
constexpr int max_steps_up = 64;
constexpr std::size_t max_blocks_between = 512;

// Of `all`, with its idle threads in `mix`, only `part` goes on; the other threads left by `ways_out`.
Mix after_leaving(Mix mix, Traffic all, Traffic part, std::optional<double> splits, Mix ways_out) {
  // The threads of an execution that left whole leave nobody idle here.
  const double others = all.threads - part.threads;
  const double whole_executions = std::max(0.0, all.warps - part.warps);
  const double slots = part.idle() * part.warps;
  const bool is_split = !ways_out.parts.empty() && (splits ? *splits > 0 : others > whole_executions);
  double surplus = 0;
  if (is_split) {
    const double least = std::max(others - warp_size * whole_executions, std::min(splits.value_or(0), part.warps));
    const double most = std::min({others - whole_executions, slots, (warp_size - 1) * splits.value_or(part.warps)});
    const double by_averages = slots - all.idle() * part.warps;
    surplus = mix.parts.empty() ? slots : std::max(0.0, std::min(std::max(by_averages, least), most));
  }
  // The rest is inherited, even if it is more: the warps that came here may be the emptier ones.
  mix.scale_to((slots - surplus) / part.warps);
  ways_out.scale_to(surplus / part.warps);
  if (is_split) mix.add(ways_out, 1);
  return mix;
}

}  // namespace

IdleFlow::IdleFlow(const CountedGraph& counted)
    : counted_(counted), graph_(counted.graph), mixes_(graph_.size()), reaches_(graph_.size(), no_block) {
  for (const BlockId block : graph_.order()) {
    if (counted.inactive_on(graph_[block].first) == 0) continue;
    Mix& mix = mixes_[block] = mix_of(block);
    while (mix.parts.size() > max_origins) drop_if(mix, std::ranges::min(mix.parts, {}, &Mix::Part::amount).amount);
    if (mix.parts.empty()) mix.add({graph_[block].rank, Origin::Kind::unknown}, 0);
    mix.scale_to(counted.through(block).idle());
  }
}

Mix IdleFlow::mix_of(BlockId block) {
  const Block& own = graph_[block];
  const Traffic traffic = counted_.through(block);
  const BlockId above = last_time_together(block);
  if (above != no_block && counted_.through(above) == traffic) return mixes_[above];

  const auto has_run = [&](BlockId from) { return counted_.ran(from); };
  const auto closes_loop = [&](BlockId from) { return has_run(from) && graph_.goes_back(from, block); };
  Mix mix = arriving_at(block);
  const double surplus = traffic.idle() - mix.total();
  if (std::ranges::any_of(own.predecessors, closes_loop)) {
    mix.add({own.rank, Origin::Kind::earlier_trips}, std::max(0.0, surplus));
  } else if (std::ranges::count_if(own.predecessors, has_run) > 1 && !mix.parts.empty()) {
    fit_merged(mix, block);
  } else if (surplus < -rounding) {
    // The groups are together again, so who is still missing has left on one of the sides.
    if (std::optional<Mix> ways_out = above == no_block ? std::nullopt : departures_between(above, block)) {
      return after_leaving(mixes_[above], counted_.through(above), traffic, std::nullopt, std::move(*ways_out));
    }
    release(mix, block);
  } else if (own.function != block && surplus > rounding) {
    mix.add({own.rank, Origin::Kind::unknown}, surplus);
  }
  return mix;
}

// The nearest block above, in the same loop, that ran in as many groups, and with these threads at least.
BlockId IdleFlow::last_time_together(BlockId block) const {
  const Block& own = graph_[block];
  const Traffic traffic = counted_.through(block);
  BlockId above = own.loop == block ? no_block : own.dominator;
  for (int step = 0; above != no_block && step < max_steps_up; ++step) {
    const BlockId loop = graph_[above].loop;
    if (loop != own.loop) {
      above = loop == no_block ? no_block : graph_[loop].dominator;
      continue;
    }
    const Traffic earlier = counted_.through(above);
    if (earlier.warps < traffic.warps) break;  // they are still apart
    if (earlier == traffic || earlier.threads > traffic.threads) return above;
    if (above == loop) break;
    above = graph_[above].dominator;
  }
  return no_block;
}

// The splits by which threads that ran `above` went where they cannot come to `block`, with how many did.
std::optional<Mix> IdleFlow::departures_between(BlockId above, BlockId block) {
  std::vector<BlockId> between{block};
  reaches_[block] = block;
  for (std::size_t i = 0; i < between.size(); ++i) {
    if (between.size() > max_blocks_between) return std::nullopt;
    if (between[i] == above) continue;
    for (const BlockId from : graph_[between[i]].predecessors) {
      if (counted_.ran(from) && std::exchange(reaches_[from], block) != block) between.push_back(from);
    }
  }

  Mix ways_out;
  for (const BlockId from : std::span(between).subspan(1)) {
    if (!counted_.forks(from)) continue;
    const Origin own{graph_[from].rank, Origin::Kind::split};
    double leaving = counted_.through(from).threads;
    double by_splitting = 0;
    for (const BlockId to : graph_[from].successors) {
      const Traffic staying = counted_.along(from, to);
      if (reaches_[to] != block || to == above || staying.warps == 0) continue;
      leaving -= staying.threads;
      by_splitting += along(from, staying).amount_of(own) * staying.warps;
    }
    if (leaving <= 0) continue;
    ways_out.add(own, std::min(leaving, by_splitting));
    // A group that left whole was parted from the others further out.
    Mix further_out = mixes_[from];
    std::erase_if(further_out.parts, [&](const Mix::Part& part) {
      return part.origin < Origin{graph_[above].rank, Origin::Kind::split};
    });
    further_out.scale_to(std::max(0.0, leaving - by_splitting));
    ways_out.add(further_out, 1);
  }
  return ways_out.parts.empty() ? std::nullopt : std::optional(ways_out);
}

Mix IdleFlow::arriving_at(BlockId block) const {
  Mix mix;
  if (graph_[block].function == block) mix.add({graph_[block].rank, Origin::Kind::callers}, 0);
  double warps = 0;
  for (const BlockId from : graph_[block].predecessors) {
    if (!counted_.ran(from) || graph_.goes_back(from, block)) continue;
    const Traffic traffic = counted_.along(from, block);
    if (traffic.warps == 0) continue;
    mix.add(along(from, traffic), traffic.warps);
    warps += traffic.warps;
  }
  if (warps > 0) mix.scale_to(mix.total() / warps);
  return mix;
}

Mix IdleFlow::along(BlockId from, Traffic traffic) const {
  const Traffic all = counted_.through(from);
  const std::uint32_t rank = graph_[from].rank;
  Mix mix = mixes_[from];
  if (graph_[from].ending == Flow::call) {
    mix.add({rank, Origin::Kind::callee}, std::max(0.0, traffic.idle() - all.idle()));
    return mix;
  }
  if (!counted_.forks(from)) return mix;
  return after_leaving(std::move(mix), all, traffic, counted_.splits_at(from), {{{{rank, Origin::Kind::split}, 1}}});
}

// The traffic on the edges may be estimated. What all ways had in common is not, so the rest takes up the error.
void IdleFlow::fit_merged(Mix& mix, BlockId block) {
  const Mix& common = mixes_[graph_[block].dominator];
  Mix kept = mix;
  for (Mix::Part& part : kept.parts) part.amount = std::min(part.amount, common.amount_of(part.origin));
  const double room = counted_.through(block).idle() - kept.total();
  if (room < -rounding) return release(mix, block);
  mix.add(kept, -1);
  mix.scale_to(mix.total() > rounding ? std::max(0.0, room) : 0);
  mix.add(kept, 1);
}

// Some threads have rejoined. Those of the innermost split are the likeliest, and those that have exited cannot.
void IdleFlow::release(Mix& mix, BlockId block) {
  double excess = mix.total() - counted_.through(block).idle();
  for (auto part = mix.parts.rbegin(); part != mix.parts.rend() && excess > 0; ++part) {
    const auto [rank, kind] = part->origin;
    if (kind == Origin::Kind::split && graph_[graph_.order()[rank]].ending == Flow::exit) continue;
    const double released = std::min(excess, part->amount);
    excess -= released;
    part->amount -= released;
  }
  drop_if(mix, rounding);
}

void IdleFlow::drop_if(Mix& mix, double at_most) {
  std::erase_if(mix.parts, [&](const Mix::Part& part) {
    if (part.amount > at_most) return false;
    dropped_.insert(part.origin);
    mix.is_incomplete = true;
    return true;
  });
}

}  // namespace lanescope
