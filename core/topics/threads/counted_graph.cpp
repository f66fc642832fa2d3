#include "core/topics/threads/counted_graph.hpp"

#include <utility>

namespace lanescope::threads {
namespace {

using Flow = Instruction::Flow;

Columns summed_over_shapes(const Kernel& kernel) {
  Columns sums;
  for (const ShapeCounts& shape : kernel.shapes) add_columns(sums, shape.columns);
  for (const Metric metric : {Metric::warp_instructions, Metric::thread_instructions, Metric::predicated_on}) {
    sums[metric].resize(kernel.code.size());
  }
  return sums;
}

// Threads reconverge at a barrier, and may part where the listing shows no branch.
std::vector<bool> where_counts_change(const Columns& sums) {
  const Column& warps = sums[Metric::warp_instructions];
  const Column& threads = sums[Metric::thread_instructions];
  std::vector<bool> changes(warps.size());
  for (std::size_t i = 1; i < warps.size(); ++i) changes[i] = warps[i] != warps[i - 1] || threads[i] != threads[i - 1];
  return changes;
}

Executions plausible(Executions executions) {
  if (!(executions.threads > 0)) return {};
  return {std::clamp(executions.warps, executions.threads / warp_size, executions.threads), executions.threads};
}

}  // namespace

CountedGraph::CountedGraph(const Kernel& kernel)
    : sums_(summed_over_shapes(kernel)),
      graph(kernel.code, where_counts_change(sums_)),
      successors_taken_(graph.size()) {
  for (BlockId id = 0; id < graph.size(); ++id) {
    const Block& block = graph[id];
    const bool leaves = block.ending == Flow::exit || block.ending == Flow::ret;
    successors_taken_[id] =
        std::ranges::count_if(block.successors, [&](BlockId next) { return ran(next); }) + (leaves ? 1 : 0);
    first_edge_.push_back(edges_.size());
    for (const BlockId next : block.successors) {
      edges_.push_back(ran(id) && ran(next) ? std::nullopt : std::optional(Executions()));
    }
  }

  constexpr int max_sweeps = 8;
  std::vector<Edge> scratch;
  bool has_progressed = true;
  for (int sweep = 0; has_progressed && sweep < max_sweeps; ++sweep) {
    has_progressed = false;
    for (const BlockId id : graph.order()) has_progressed |= solve_around(id, scratch);
  }
}

// What enters a block runs it, and what runs it leaves it, in one more group each time that it diverges.
bool CountedGraph::solve_around(BlockId block, std::vector<Edge>& edges) {
  const Block& own = graph[block];
  const Executions all = through(block);
  edges.clear();
  for (const BlockId from : own.predecessors) edges.emplace_back(from, block);
  const bool solved_entry = own.function != block && solve(edges, all);

  const std::optional<double> divergences = divergences_at(block);
  // Threads may reconverge on the only way to a block, so there its own counts hold.
  const bool is_only_way = own.successors.size() == 1 && graph[own.successors[0]].predecessors.size() == 1;
  if (!divergences || is_only_way || own.ending == Flow::call || own.ending == Flow::ret) return solved_entry;
  edges.clear();
  for (const BlockId to : own.successors) edges.emplace_back(block, to);
  return solve(edges, {all.warps + *divergences, all.threads}) || solved_entry;
}

std::size_t CountedGraph::index_of(Edge edge) const {
  const std::vector<BlockId>& successors = graph[edge.first].successors;
  return first_edge_[edge.first] + (std::ranges::lower_bound(successors, edge.second) - successors.begin());
}

// If just one of the edges is not known, it gets what the others leave of the sum.
bool CountedGraph::solve(const std::vector<Edge>& edges, Executions sum) {
  std::optional<Executions>* open = nullptr;
  for (const Edge& edge : edges) {
    std::optional<Executions>& executions = edges_[index_of(edge)];
    if (executions) {
      sum = {sum.warps - executions->warps, sum.threads - executions->threads};
    } else if (std::exchange(open, &executions) != nullptr) {
      return false;
    }
  }
  if (open != nullptr) *open = plausible(sum);
  return open != nullptr;
}

Executions CountedGraph::through(BlockId block) const {
  const std::uint32_t i = graph[block].first;
  const auto warps = static_cast<double>(sums_[Metric::warp_instructions][i]);
  return {warps, std::min(warp_size * warps, static_cast<double>(sums_[Metric::thread_instructions][i]))};
}

std::uint64_t CountedGraph::inactive_on(std::uint32_t instruction) const {
  const std::uint64_t slots = warp_size * sums_[Metric::warp_instructions][instruction];
  return slots - std::min(slots, sums_[Metric::thread_instructions][instruction]);
}

bool CountedGraph::forks(BlockId block) const { return successors_taken_[block] > 1; }

std::optional<double> CountedGraph::divergences_at(BlockId block) const {
  const Block& own = graph[block];
  if (own.ending == Flow::exit) return std::nullopt;
  if (own.ending == Flow::onward) return 0;
  if (const Column& divergences = sums_[Metric::divergent_branches]; !divergences.empty()) return divergences[own.last];
  if (own.ending == Flow::call || own.ending == Flow::ret)
    return own.is_conditional ? std::nullopt : std::optional(0.0);

  double groups = 0;
  for (const BlockId next : own.successors) {
    const std::optional<Executions>& edge = edges_[index_of({block, next})];
    if (!edge) return forks(block) ? std::nullopt : std::optional(0.0);
    groups += edge->warps;
  }
  return std::max(0.0, groups - through(block).warps);
}

Executions CountedGraph::along(BlockId from, BlockId to) const {
  if (!forks(from) && graph[from].ending != Flow::call) return through(from);
  const std::optional<Executions> solved = edges_[index_of({from, to})];
  return solved ? *solved : estimate(from, to);
}

Executions CountedGraph::estimate(BlockId from, BlockId to) const {
  const Executions all = through(from);
  const auto taken = static_cast<double>(sums_[Metric::predicated_on][graph[from].last]);
  double threads = to == from + 1 ? all.threads - taken : taken;
  if (!graph[from].is_conditional || threads <= 0) threads = all.threads / successors_taken_[from];
  // Half of an execution that diverges goes each way, and the others go whole.
  const double divergences = divergences_at(from).value_or(0);
  const double warps = std::max(divergences, divergences / 2 + all.warps * threads / all.threads);
  return plausible({std::min(warps, all.warps), std::min(threads, through(to).threads)});
}

}  // namespace lanescope::threads
