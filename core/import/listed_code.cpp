#include "core/import/listed_code.hpp"

#include <algorithm>
#include <ranges>

#include "core/sass/flow_graph.hpp"

namespace lanescope {

bool looks_like_a_debug_build(const Code& code) {
  constexpr std::string_view move = "MOV ";
  return std::ranges::count_if(code.sass, [&](std::string_view sass) {
           const std::size_t comma = sass.find(", ");
           return sass.starts_with(move) && comma != sass.npos &&
                  sass.substr(move.size(), comma - move.size()) == sass.substr(comma + 2);
         }) > 2;
}

void work_out_active_threads(const Code& code, Columns& counts) {
  const Column& warps = counts[Metric::warp_instructions];
  const Column& working = counts[Metric::predicated_on];
  Column& active = counts[Metric::thread_instructions] = working;
  std::vector<bool> starts(code.size());
  for (std::size_t i = 1; i < code.size(); ++i)
    starts[i] = warps[i] != warps[i - 1] || code.sass[i - 1].starts_with("BSYNC");
  const FlowGraph graph(code, starts);
  for (BlockId id = 0; id < graph.size(); ++id) {
    const std::uint32_t first = graph[id].first;
    const std::size_t length = graph[id].last - first + 1;
    std::uint64_t threads = std::ranges::max(std::span(working).subspan(first, length));
    // With only guarded instructions, it most likely has the threads that went on from the block before.
    const auto is_guarded = [](const std::string& sass) { return sass.starts_with('@'); };
    if (first > 0 && std::ranges::all_of(std::span(code.sass).subspan(first, length), is_guarded)) {
      const bool follows_jump = graph[id - 1].ending != Instruction::Flow::onward;
      threads = std::max(
          threads, std::min(warp_size * warps[first], active[first - 1] - (follows_jump ? working[first - 1] : 0)));
    }
    std::ranges::fill(std::span(active).subspan(first, length), threads);
  }
}

}  // namespace lanescope
