#include "core/topics/threads/warp_classes.hpp"

#include <numeric>
#include <ranges>

#include "core/analysis/distribution.hpp"

namespace lanescope::threads {
namespace {

// The other blocks keep their averages, so that a long kernel takes no long time.
constexpr std::size_t max_blocks = 256;

// In a class that is being worked out, this kind stands for the idle threads of the block with that rank.
constexpr Origin::Kind stand_in = Origin::Kind::earlier_iterations;

std::vector<Match> unchanged(const Histogram& histogram) {
  std::vector<Match> matches;
  for (unsigned active = 1; active <= warp_size; ++active) {
    if (histogram[active] > 0) matches.push_back({active, active, histogram[active]});
  }
  return matches;
}

double take_out(IdleThreads& idle, Origin origin) {
  const double amount = idle.amount_of(origin);
  std::erase_if(idle.parts, [&](const IdleThreads::Part& part) { return part.origin == origin; });
  return amount;
}

}  // namespace

WarpClasses::WarpClasses(const Kernel& kernel, const CountedGraph& counted, const IdleFlow& flow, Origins& origins)
    : counted_(counted), graph_(counted.graph), flow_(flow), origins_(origins), by_averages_(graph_.size()) {
  std::vector<BlockId> contested;
  for (BlockId block = 0; block < graph_.size(); ++block) {
    by_averages_[block] = origins.resolve(flow.at(block));
    if (by_averages_[block].parts.size() > 1) contested.push_back(block);
  }
  if (contested.empty() || !read_histograms(kernel)) return;
  std::ranges::stable_sort(contested, std::greater(),
                           [&](BlockId block) { return counted.inactive_on(graph_[block].first); });
  for (const BlockId block : contested | std::views::take(max_blocks)) {
    if (std::vector<Inflow> inflows = inflows_of(block); !inflows.empty())
      followed_[graph_[block].rank].inflows = std::move(inflows);
  }
  // An execution comes from one with as many threads or more.
  for (unsigned active = warp_size - 1; active > 0; --active) follow(active);
}

IdleThreads WarpClasses::shares_at(BlockId block) const {
  IdleThreads shares = by_averages_[block];
  if (shares.parts.size() < 2 || !followed_.contains(graph_[block].rank)) return shares;
  shares.scale_to(0);
  for (unsigned active = 1; active < warp_size; ++active)
    shares.add(shares_in(graph_[block].rank, active), histograms_[block][active] * (warp_size - active));
  shares.scale_to(1);
  return shares;
}

// False unless they cover all executions.
bool WarpClasses::read_histograms(const Kernel& kernel) {
  for (BlockId block = 0; block < graph_.size(); ++block) {
    Histogram& histogram = histograms_.emplace_back();
    if (const auto distribution = Distribution::of(kernel, std::span(&graph_[block].first, 1)))
      std::ranges::copy(distribution->histogram(), histogram.begin());
    if (std::reduce(histogram.begin(), histogram.end()) != counted_.through(block).warps) return false;
  }
  return true;
}

// None if it is not known where all executions come from.
std::vector<WarpClasses::Inflow> WarpClasses::inflows_of(BlockId block) {
  const Histogram& own = histograms_[block];
  if (const auto& [above, departures] = flow_.reunion_at(block); above != no_block) {
    if (departures.parts.empty()) return {{above, unchanged(own)}};
    return {{above, match_executions({histograms_[above], own}), origins_.resolve(departures)}};
  }
  std::vector<Inflow> inflows;
  double warps = 0;
  for (const BlockId call : origins_.calls_of(block)) {
    inflows.push_back({call, unchanged(histograms_[call])});
    warps += counted_.through(call).warps;
  }
  for (const BlockId from : graph_[block].predecessors) {
    if (!counted_.ran(from)) continue;
    std::optional<std::vector<Match>> matches = matches_along(from, block);
    if (!matches) return {};
    inflows.push_back({from, std::move(*matches), {{{{graph_[from].rank, Origin::Kind::divergence}, 1}}}});
    warps += counted_.along(from, block).warps;
  }
  return warps == counted_.through(block).warps ? inflows : std::vector<Inflow>();
}

std::optional<std::vector<Match>> WarpClasses::matches_along(BlockId from, BlockId to) const {
  if (!counted_.forks(from)) return unchanged(histograms_[from]);
  const std::vector<BlockId>& ways = graph_[from].successors;
  Parting parting{histograms_[from]};
  parting.divergences = counted_.divergences_at(from);
  if (ways.size() == 2) parting.other_way = histogram_along(from, ways[0] == to ? ways[1] : ways[0]);
  if (const std::optional<Histogram> own = histogram_along(from, to)) {
    if (parting.divergences == 0) return unchanged(*own);
    if (ways.size() > 2) parting.divergences.reset();
    parting.one_way = *own;
    return match_executions(parting);
  }
  if (!parting.other_way) return std::nullopt;
  parting.one_way = std::exchange(parting.other_way, std::nullopt).value();
  std::vector<Match> matches = match_executions(parting);
  for (Match& match : matches) match.after = match.before - match.after;
  return matches;
}

// What the other ways to the block leave of its executions, if those are known.
std::optional<Histogram> WarpClasses::histogram_along(BlockId from, BlockId to) const {
  Histogram rest = histograms_[to];
  for (const BlockId other : graph_[to].predecessors) {
    if (other == from || !counted_.ran(other)) continue;
    if (counted_.forks(other)) return std::nullopt;
    std::ranges::transform(rest, histograms_[other], rest.begin(), std::minus());
  }
  const bool is_plausible =
      std::ranges::min(rest) >= 0 && std::reduce(rest.begin(), rest.end()) == counted_.along(from, to).warps;
  return is_plausible ? std::optional(rest) : std::nullopt;
}

// Through loops and recursion, the blocks of a class depend on each other. This is Gaussian elimination.
void WarpClasses::follow(unsigned active) {
  for (auto& [rank, block] : followed_) {
    IdleThreads idle = inherited(block, active);
    substitute(idle, active, rank);
    take_out(idle, {rank, stand_in});
    if (!(idle.total() > 0)) continue;
    idle.scale_to(1);
    block.shares[active] = std::move(idle);
  }
  for (Followed& block : followed_ | std::views::values | std::views::reverse)
    substitute(block.shares[active], active, graph_.size());
}

const IdleThreads& WarpClasses::shares_in(std::uint32_t rank, unsigned active) const {
  const auto block = followed_.find(rank);
  const bool is_known = block != followed_.end() && !block->second.shares[active].parts.empty();
  return is_known ? block->second.shares[active] : by_averages_[graph_.order()[rank]];
}

IdleThreads WarpClasses::inherited(const Followed& block, unsigned active) const {
  IdleThreads idle;
  for (const Inflow& inflow : block.inflows) {
    for (const auto& [before, after, executions] : inflow.matches) {
      if (after != active) continue;
      if (before == active) {
        idle.add({graph_[inflow.from].rank, stand_in}, executions * (warp_size - before));
        continue;
      }
      if (before < warp_size) idle.add(shares_in(graph_[inflow.from].rank, before), executions * (warp_size - before));
      idle.add(inflow.departures, executions * (before - after));
    }
  }
  return idle;
}

// A block's shares have stand-ins only for later blocks, so each step leads further.
void WarpClasses::substitute(IdleThreads& idle, unsigned active, std::uint32_t before_rank) const {
  const auto is_known = [&](const IdleThreads::Part& part) {
    return part.origin.kind == stand_in && part.origin.rank < before_rank;
  };
  for (auto part = std::ranges::find_if(idle.parts, is_known); part != idle.parts.end();
       part = std::ranges::find_if(idle.parts, is_known)) {
    const Origin origin = part->origin;
    idle.add(shares_in(origin.rank, active), take_out(idle, origin));
  }
}

}  // namespace lanescope::threads
