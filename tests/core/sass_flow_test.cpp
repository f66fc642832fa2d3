// Our reading of SASS against what nvdisasm says of the same code: its flow graph, and the life ranges of registers.
#include <regex>

#include "core/sass/live_registers.hpp"
#include "core/support/text.hpp"
#include "tests/support/compiled_code.hpp"

namespace lanescope::test {
namespace {

using Successors = std::map<std::uint32_t, std::set<std::uint32_t>>;  // of the last instruction of each block

class SassFlow : public CompiledCode {
 protected:
  std::map<std::string, Successors> flow_graphs() {
    struct Node {
      std::string kernel;
      std::vector<std::uint32_t> instructions;
    };
    const std::regex offset(R"((?:\\l|>)([0-9a-f]{4,}):\\ )");
    const std::string graph = output_of({nvdisasm_, "-bbcfg", "-poff", "original.cubin"});
    std::map<std::string_view, Node> nodes;
    std::vector<std::pair<std::string_view, std::string_view>> edges;
    std::string kernel;
    std::string_view name;
    for (const std::string_view line : split(graph, '\n')) {
      const std::vector<std::string_view> quoted = split(line, '"');
      if (line.starts_with("subgraph") && !line.contains('$'))
        kernel = quoted[1].substr(std::string_view("cluster_").size());
      if (line.starts_with('"')) name = quoted[1];
      if (line.starts_with('"') && line.contains("->")) edges.emplace_back(name, quoted[3]);
      if (!line.starts_with("[label")) continue;
      nodes[name].kernel = kernel;
      for (std::cregex_iterator each(line.begin(), line.end(), offset), end; each != end; ++each)
        nodes[name].instructions.push_back(std::stoul((*each)[1], nullptr, 16) / instruction_bytes);
    }
    std::map<std::string, Successors> graphs;
    for (const auto& [ignored, node] : nodes) graphs[node.kernel][node.instructions.back()];
    for (const auto& [from, to] : edges)
      graphs[nodes[from].kernel][nodes[from].instructions.back()].insert(nodes[to].instructions.front());
    return graphs;
  }

  // For each instruction, the number of live registers and then a mark for each: ^ written, v read, x both.
  std::map<std::string, std::vector<std::string>> life_ranges() {
    std::map<std::string, std::vector<std::string>> ranges;
    std::string kernel;
    const std::string listing = output_of({nvdisasm_, "-c", "-plr", "-lrm", "narrow", "original.cubin"});
    for (const std::string_view line : split(listing, '\n')) {
      if (line.starts_with(".text.")) kernel = line.substr(6, line.find(':') - 6);
      if (trimmed(line).starts_with("/*") && line.contains("// |"))
        ranges[kernel].emplace_back(split(line.substr(line.find("// |")), '|')[1]);
    }
    return ranges;
  }
};

void expect_successors(const Code& code, const Successors& theirs) {
  const FlowGraph graph(code, {});
  for (const auto& [last, expected] : theirs) {
    const Block& block = graph[graph.block_of(last)];
    std::set<std::uint32_t> ours;
    for (const BlockId next : block.successors) ours.insert(graph[next].first);
    if (block.last != last) ours = {last + 1};
    if (!code.sass[last].contains("CALL") && !code.sass[last].contains("BPT")) {
      EXPECT_EQ(ours, expected) << code.sass[last];
    }
  }
}

void expect_life_ranges(const Code& code, const std::vector<std::string>& theirs) {
  constexpr std::size_t first_mark = 4;
  const bool has_calls = std::ranges::any_of(code.sass, [](const std::string& sass) { return sass.contains("CALL"); });
  const std::vector<std::uint8_t> live = live_registers(code, FlowGraph(code, {}));
  int most = 0;
  for (std::uint32_t i = 0; i < theirs.size(); ++i) {
    most = std::max(most, std::atoi(theirs[i].c_str()));  // NOLINT(bugprone-unchecked-string-to-number-conversion)
    if (Instruction(code.sass[i]).is_one_of({"CALL", "RET"})) continue;
    const Operands operands(code.sass[i]);
    for (std::size_t column = first_mark; column < theirs[i].size(); ++column) {
      const Register each{Register::File::general, static_cast<std::uint8_t>(column - first_mark)};
      const char mark = theirs[i][column];
      EXPECT_EQ(operands.writes(each), mark == '^' || mark == 'x') << code.sass[i];
      // What a guard may keep counts as read.
      if (mark != 'x' || !code.sass[i].starts_with('@')) {
        EXPECT_EQ(operands.reads(each), mark == 'v' || mark == 'x') << code.sass[i];
      }
    }
  }
  if (!has_calls) {
    EXPECT_EQ(std::ranges::max(live), most);
  }
}

TEST_P(SassFlow, AgreesWithNvdisasm) {
  const std::map<std::string, Kernel> kernels =
      kernels_in(read_file(in_project("tests/data/instructions.cu")) + read_file(in_project("tests/data/flow.cu")));
  const auto graphs = flow_graphs();
  const auto ranges = life_ranges();
  EXPECT_GT(kernels.size(), 25U);
  for (const auto& [symbol, kernel] : kernels) {
    SCOPED_TRACE(symbol);
    expect_successors(kernel.code, graphs.at(symbol));
    expect_life_ranges(kernel.code, ranges.at(symbol));
  }
}

INSTANTIATE_TEST_SUITE_P(OnEachArchitecture, SassFlow, testing::Values(70, 75, 80, 90, 100, 120),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace lanescope::test
