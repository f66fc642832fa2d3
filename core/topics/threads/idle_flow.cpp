#include "core/topics/threads/idle_flow.hpp"

#include <span>
#include <utility>

namespace lanescope::threads {
namespace {

using Flow = Instruction::Flow;

constexpr double rounding = 1e-9;
// These keep the time linear.
constexpr std::size_t max_origins = 24;
constexpr int max_steps_up = 64;
constexpr std::size_t max_blocks_between = 512;

// Of `all`, with its idle threads in `idle`, only `part` goes on; the other threads left by `departures`.
IdleThreads after_leaving(IdleThreads idle, Executions all, Executions part, std::optional<double> divergences,
                          IdleThreads departures) {
  // The threads of an execution that left whole leave nobody idle here.
  const double others = all.threads - part.threads;
  const double whole_executions = std::max(0.0, all.warps - part.warps);
  const double slots = part.idle() * part.warps;
  const bool has_diverged = !departures.parts.empty() && (divergences ? *divergences > 0 : others > whole_executions);
  double surplus = 0;
  if (has_diverged) {
    const double least = std::max(others - warp_size * whole_executions, std::min(divergences.value_or(0), part.warps));
    const double most =
        std::min({others - whole_executions, slots, (warp_size - 1) * divergences.value_or(part.warps)});
    const double by_averages = slots - all.idle() * part.warps;
    surplus = idle.parts.empty() ? slots : std::max(0.0, std::min(std::max(by_averages, least), most));
  }
  // The rest is inherited, even if it is more: the warps that came here may be the emptier ones.
  idle.scale_to((slots - surplus) / part.warps);
  departures.scale_to(surplus / part.warps);
  if (has_diverged) idle.add(departures, 1);
  return idle;
}

}  // namespace

IdleFlow::IdleFlow(const CountedGraph& counted)
    : counted_(counted),
      graph_(counted.graph),
      idle_(graph_.size()),
      reunions_(graph_.size()),
      reaches_(graph_.size(), no_block) {
  for (const BlockId block : graph_.order()) {
    if (counted.inactive_on(graph_[block].first) == 0) continue;
    IdleThreads& idle = idle_[block] = idle_threads_of(block);
    while (idle.parts.size() > max_origins)
      drop_if(idle, std::ranges::min(idle.parts, {}, &IdleThreads::Part::amount).amount);
    if (idle.parts.empty()) idle.add({graph_[block].rank, Origin::Kind::unknown}, 0);
    idle.scale_to(counted.through(block).idle());
  }
}

IdleThreads IdleFlow::idle_threads_of(BlockId block) {
  const Block& own = graph_[block];
  const Executions executions = counted_.through(block);
  const BlockId above = last_time_together(block);
  if (above != no_block && counted_.through(above) == executions) return idle_[reunions_[block].above = above];

  const auto has_run = [&](BlockId from) { return counted_.ran(from); };
  const auto closes_loop = [&](BlockId from) { return has_run(from) && graph_.goes_back(from, block); };
  IdleThreads idle = arriving_at(block);
  const double surplus = executions.idle() - idle.total();
  if (std::ranges::any_of(own.predecessors, closes_loop)) {
    idle.add({own.rank, Origin::Kind::earlier_iterations}, std::max(0.0, surplus));
  } else if (std::ranges::count_if(own.predecessors, has_run) > 1 && !idle.parts.empty()) {
    fit_merged(idle, block);
  } else if (surplus < -rounding) {
    // The groups are together again, so who is still missing has left on one of the sides.
    if (std::optional<IdleThreads> departures = above == no_block ? std::nullopt : departures_between(above, block)) {
      reunions_[block] = {above, *departures};
      return after_leaving(idle_[above], counted_.through(above), executions, std::nullopt, std::move(*departures));
    }
    release(idle, block);
  } else if (own.function != block && surplus > rounding) {
    idle.add({own.rank, Origin::Kind::unknown}, surplus);
  }
  return idle;
}

// The nearest block above, in the same loop, that ran in as many groups, and with these threads at least.
BlockId IdleFlow::last_time_together(BlockId block) const {
  const Block& own = graph_[block];
  const Executions executions = counted_.through(block);
  BlockId above = own.loop == block ? no_block : own.dominator;
  for (int step = 0; above != no_block && step < max_steps_up; ++step) {
    const BlockId loop = graph_[above].loop;
    if (loop != own.loop) {
      above = loop == no_block ? no_block : graph_[loop].dominator;
      continue;
    }
    const Executions earlier = counted_.through(above);
    if (earlier.warps < executions.warps) break;  // they are still apart
    if (earlier == executions || earlier.threads > executions.threads) return above;
    if (above == loop) break;
    above = graph_[above].dominator;
  }
  return no_block;
}

// The branches by which threads that ran `above` went where they cannot come to `block`, with how many did.
std::optional<IdleThreads> IdleFlow::departures_between(BlockId above, BlockId block) {
  std::vector<BlockId> between{block};
  reaches_[block] = block;
  for (std::size_t i = 0; i < between.size(); ++i) {
    if (between.size() > max_blocks_between) return std::nullopt;
    if (between[i] == above) continue;
    for (const BlockId from : graph_[between[i]].predecessors) {
      if (counted_.ran(from) && std::exchange(reaches_[from], block) != block) between.push_back(from);
    }
  }

  IdleThreads departures;
  for (const BlockId from : std::span(between).subspan(1)) {
    if (!counted_.forks(from)) continue;
    const Origin own{graph_[from].rank, Origin::Kind::divergence};
    double leaving = counted_.through(from).threads;
    double by_diverging = 0;
    for (const BlockId to : graph_[from].successors) {
      const Executions staying = counted_.along(from, to);
      if (reaches_[to] != block || to == above || staying.warps == 0) continue;
      leaving -= staying.threads;
      by_diverging += along(from, staying).amount_of(own) * staying.warps;
    }
    if (leaving <= 0) continue;
    departures.add(own, std::min(leaving, by_diverging));
    // A group that left whole was parted from the others further out.
    IdleThreads further_out = idle_[from];
    std::erase_if(further_out.parts, [&](const IdleThreads::Part& part) {
      return part.origin < Origin{graph_[above].rank, Origin::Kind::divergence};
    });
    further_out.scale_to(std::max(0.0, leaving - by_diverging));
    departures.add(further_out, 1);
  }
  return departures.parts.empty() ? std::nullopt : std::optional(departures);
}

IdleThreads IdleFlow::arriving_at(BlockId block) const {
  IdleThreads idle;
  if (graph_[block].function == block) idle.add({graph_[block].rank, Origin::Kind::callers}, 0);
  double warps = 0;
  for (const BlockId from : graph_[block].predecessors) {
    if (!counted_.ran(from) || graph_.goes_back(from, block)) continue;
    const Executions executions = counted_.along(from, block);
    if (executions.warps == 0) continue;
    idle.add(along(from, executions), executions.warps);
    warps += executions.warps;
  }
  if (warps > 0) idle.scale_to(idle.total() / warps);
  return idle;
}

IdleThreads IdleFlow::along(BlockId from, Executions executions) const {
  const Executions all = counted_.through(from);
  const std::uint32_t rank = graph_[from].rank;
  IdleThreads idle = idle_[from];
  if (graph_[from].ending == Flow::call) {
    idle.add({rank, Origin::Kind::callee}, std::max(0.0, executions.idle() - all.idle()));
    return idle;
  }
  if (!counted_.forks(from)) return idle;
  return after_leaving(std::move(idle), all, executions, counted_.divergences_at(from),
                       {{{{rank, Origin::Kind::divergence}, 1}}});
}

// The counts on the edges may be estimated. What all ways had in common is not, so the rest takes up the error.
void IdleFlow::fit_merged(IdleThreads& idle, BlockId block) {
  const IdleThreads& common = idle_[graph_[block].dominator];
  IdleThreads kept = idle;
  for (IdleThreads::Part& part : kept.parts) part.amount = std::min(part.amount, common.amount_of(part.origin));
  const double room = counted_.through(block).idle() - kept.total();
  if (room < -rounding) return release(idle, block);
  idle.add(kept, -1);
  idle.scale_to(idle.total() > rounding ? std::max(0.0, room) : 0);
  idle.add(kept, 1);
}

// Some threads have reconverged. Those of the innermost branch are the likeliest, and those that have exited cannot.
void IdleFlow::release(IdleThreads& idle, BlockId block) {
  double excess = idle.total() - counted_.through(block).idle();
  for (auto part = idle.parts.rbegin(); part != idle.parts.rend() && excess > 0; ++part) {
    const auto [rank, kind] = part->origin;
    if (kind == Origin::Kind::divergence && graph_[graph_.order()[rank]].ending == Flow::exit) continue;
    const double released = std::min(excess, part->amount);
    excess -= released;
    part->amount -= released;
  }
  drop_if(idle, rounding);
}

void IdleFlow::drop_if(IdleThreads& idle, double at_most) {
  std::erase_if(idle.parts, [&](const IdleThreads::Part& part) {
    if (part.amount > at_most) return false;
    dropped_.insert(part.origin);
    idle.is_incomplete = true;
    return true;
  });
}

}  // namespace lanescope::threads
