
#include <format>
#include <ranges>

#include "core/analysis/lines.hpp"
#include "core/findings/finding_words.hpp"
#include "core/profile/profile_file.hpp"
#include "core/sources/source_text.hpp"
#include "core/topics/threads/matching.hpp"
#include "core/topics/threads/topic.hpp"
#include "tests/core/warp_simulator.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

// Such as "loop zoo.cu:48", or empty.
std::string largest_cause(const Profile& profile, const Kernel& kernel) {
  const std::vector<Cause> causes = threads::trace_idle_threads(KernelCounts(kernel)).causes;
  if (causes.empty()) return "";
  const Cause& cause = causes.front();
  return std::string(cause.kind->name) + ' ' + describe_chain(profile, kernel, cause.instruction);
}

Diagnosis expect_charges_to_add_up(const Kernel& kernel) {
  const KernelCounts counts(kernel);
  Diagnosis diagnosis = threads::trace_idle_threads(counts);
  std::uint64_t inactive = 0;
  for (const Cause& cause : diagnosis.causes) inactive += cause.is(threads::kind::predication) ? 0 : cause.lost;
  EXPECT_EQ(inactive, counts.total().inactive()) << kernel.symbol;
  for (const std::uint32_t i : all_instructions(kernel)) {
    std::uint64_t lost = 0;
    for (const Charge& charge : diagnosis.charges_on(i)) lost += charge.lost;
    EXPECT_EQ(lost, counts.of(i).lost()) << kernel.symbol << ' ' << i;
  }
  return diagnosis;
}

Explanation explain_line(const Profile& profile, std::string_view symbol, std::uint32_t number) {
  const KernelAnalysis analysis(profile, kernel_named(profile, symbol));
  for (const Line& line : lines_of(analysis.counts, profile, Inlining::written)) {
    if (line.place && line.place->line == number) return analysis.explain(threads::topic(), line.instructions);
  }
  return {};
}

TEST(Causes, AreTheKnownOnesInTheZoo) {
  const std::map<std::string, std::string> known{{"uniform", ""},
                                                 {"partial_warp", "partial_warp zoo.cu:15"},
                                                 {"early_exit", "early_exit zoo.cu:21"},
                                                 {"if_else", "branch zoo.cu:30"},
                                                 {"predicated", "predication zoo.cu:41"},
                                                 {"uneven_loop", "loop zoo.cu:48"},
                                                 {"calls_a", "loop zoo.cu:54"},
                                                 {"calls_b", ""},
                                                 {"inlined", "loop zoo_util.cuh:8, called from zoo.cu:61"},
                                                 {"shared_stride", ""},
                                                 {"global_stride", ""},
                                                 {"mandelbrot", "loop zoo.cu:76"}};
  const Profile without_lines = load_profile(recorded("zoo-no-lines.lanescope"));
  const auto kind_in = [](const std::string& cause) { return cause.substr(0, cause.find(' ')); };
  for (const auto& [symbol, cause] : known) {
    EXPECT_EQ(largest_cause(zoo(), kernel_named(zoo(), symbol)), cause);
    EXPECT_EQ(kind_in(largest_cause(without_lines, kernel_named(without_lines, symbol))), kind_in(cause)) << symbol;
  }
}

TEST(Causes, StandOnTheMarkedLinesOfEveryKindOfControlFlow) {
  for (const char* recording : {"flow.lanescope", "flow-debug.lanescope"}) {
    const Profile profile = load_profile(recorded(recording));
    const SourceText text(profile.sources.at(0));
    for (const Kernel& kernel : profile.kernels) {
      if (kernel.symbol == "branch_on_warp" || kernel.symbol == "two_call_sites") continue;
      const Cause cause = threads::trace_idle_threads(KernelCounts(kernel)).causes.at(0);
      const std::string_view line = text.line(place_of(kernel.code, cause.instruction).value().line).value();
      // Debug code is not predicated.
      const std::string_view kind =
          kernel.debug_build && kernel.symbol == "short_if" ? "predication" : cause.kind->name;
      EXPECT_THAT(std::string(line), testing::EndsWith("// " + std::string(kind))) << recording << ' ' << kernel.symbol;
    }
    EXPECT_EQ(largest_cause(profile, kernel_named(profile, "branch_on_warp")), "");
  }
}

TEST(Causes, AddUpAndAreKnownInEveryRecording) {
  for (const fs::directory_entry& file : fs::directory_iterator(recorded(""))) {
    if (file.path().extension() != profile_extension) continue;
    for (const Profile profile = load_profile(file); const Kernel& kernel : profile.kernels) {
      expect_charges_to_add_up(kernel);
      const std::vector<Cause> causes = threads::trace_idle_threads(KernelCounts(kernel)).causes;
      EXPECT_EQ(std::ranges::count(causes, &threads::kind::unknown, &Cause::kind), 0) << kernel.symbol;
    }
  }
}

TEST(Causes, AreUnknownWithoutSassButForTheBlockSize) {
  for (const auto& [symbol, kind] :
       {std::pair("if_else", &threads::kind::unknown), {"partial_warp", &threads::kind::partial_warp}}) {
    Kernel kernel = kernel_named(zoo(), symbol);
    std::ranges::fill(kernel.code.sass, "");
    expect_charges_to_add_up(kernel);
    for (const std::vector<Cause> causes = threads::trace_idle_threads(KernelCounts(kernel)).causes;
         const Cause& cause : causes)
      EXPECT_EQ(cause.kind, kind);
  }
}

TEST(Causes, AreFoundWithoutTheCountOfDivergentBranchesOrTheTargetsOfASwitch) {
  const Profile profile = load_profile(recorded("flow.lanescope"));
  for (const Kernel& kernel : profile.kernels) {
    if (kernel.symbol == "function_pointers") continue;
    Kernel poorer = kernel;
    poorer.shapes[0].columns[Metric::divergent_branches].clear();
    for (std::string& sass : poorer.code.sass) sass = sass.substr(0, sass.find(" (targets"));
    EXPECT_EQ(largest_cause(profile, poorer), largest_cause(profile, kernel));
  }
  const Profile without_lines = load_profile(recorded("zoo-no-lines.lanescope"));
  Kernel if_else = kernel_named(without_lines, "if_else");
  if_else.shapes[0].columns[Metric::divergent_branches].clear();
  EXPECT_EQ(largest_cause(without_lines, if_else), "branch offset 00b0");
}

bool finds_the_largest_cause(SimulatedKernel& simulated, int& exact) {
  auto& [kernel, truth] = simulated;
  const std::vector<Cause> causes = expect_charges_to_add_up(kernel).causes;
  const auto true_slots = [&](const Cause& cause) {
    return truth[{cause.kind, place_of(kernel.code, cause.instruction)->line}];
  };
  for (const Cause& cause : causes) {
    if (!cause.exact) continue;
    EXPECT_EQ(cause.lost, true_slots(cause));
    ++exact;
  }
  return true_slots(causes.front()) == std::ranges::max(truth | std::views::values);
}

// --gtest_random_seed=N gives other programs.
TEST(Causes, MatchTheTruthInRandomPrograms) {
  std::mt19937 random(std::max(1, GTEST_FLAG_GET(random_seed)));
  int programs = 0;
  int by_histograms = 0;
  int by_averages = 0;
  int exact = 0;
  for (int round = 0; round < 1500 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    SimulatedKernel simulated = simulate_random_kernel(random, 1 + round % 4);
    if (simulated.true_charges.empty()) {
      expect_charges_to_add_up(simulated.kernel);
      continue;
    }
    ++programs;
    by_histograms += static_cast<int>(finds_the_largest_cause(simulated, exact));
    simulated.kernel.shapes[0].columns.activity.clear();
    by_averages += static_cast<int>(finds_the_largest_cause(simulated, exact));
  }
  std::printf("Of %d programs, the largest cause is right in %d with histograms and in %d without.\n", programs,
              by_histograms, by_averages);
  EXPECT_GE(100 * by_histograms, 95 * programs);
  EXPECT_GE(100 * by_averages, 94 * programs);
  EXPECT_GT(by_histograms, by_averages);
  EXPECT_GT(exact, 600);
}

// The example of docs/causes.md: of a warp with 2 threads and a full one, only the latter takes a branch, with 8.
TEST(Causes, AreMatchedByTheNumberOfActiveThreads) {
  threads::Parting parting{.divergences = 1};
  parting.all[2] = parting.all[32] = parting.one_way[8] = 1;
  double from_the_full_warp = 0;
  for (const auto [before, after, executions] : threads::match_executions(parting))
    from_the_full_warp += after == 8 && before == 32 ? executions : 0;
  EXPECT_NEAR(from_the_full_warp, 1, 1e-9);
}

TEST(Causes, AddUpWhateverTheHistograms) {
  std::mt19937 random(3);
  for (int round = 0; round < 20 && !HasFailure(); ++round) {
    Kernel kernel = simulate_random_kernel(random, 2).kernel;
    for (BlockActivity& block : kernel.shapes[0].columns.activity) {
      if (random() % 4 == 0) std::ranges::shuffle(block.each.warps, random);
    }
    expect_charges_to_add_up(kernel);
  }
}

TEST(Causes, AddUpWhateverTheCodeAndCounts) {
  std::mt19937 random(2);
  const Profile profile = load_profile(recorded("flow.lanescope"));
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    Kernel kernel = profile.kernels[random() % profile.kernels.size()];
    Code& code = kernel.code;
    for (int damage = 0; damage < 12; ++damage) {
      const std::array<std::string, 6> jumps{"@P0 BRA ", "BRA ", "CALL.REL.NOINC ", "@P1 RET ", "BRX R2 (targets 0x0,",
                                             "@P0 EXIT "};
      const std::string& jump = jumps[random() % jumps.size()];
      const std::string target = std::format("{:#x}", random() % (code.size() + 2) * instruction_bytes);
      code.sass[random() % code.size()] = jump + target;
      Column& column = kernel.shapes[0].columns.values[random() % 4];
      const std::uint64_t count = random() % 200;
      column[random() % code.size()] = count;
    }
    Columns& counts = kernel.shapes[0].columns;
    for (const std::uint32_t i : all_instructions(kernel)) {
      std::uint64_t& threads = counts[Metric::thread_instructions][i];
      threads = std::min(threads, warp_size * counts[Metric::warp_instructions][i]);
    }
    expect_charges_to_add_up(kernel);
  }
}

TEST(Findings, AreRankedAndSayHowMuchTheyMatter) {
  const std::vector<Finding> findings = Survey(zoo()).findings(threads::topic());
  ASSERT_EQ(findings.size(), 8U);
  EXPECT_EQ(zoo().kernels[findings[0].kernel].symbol, "mandelbrot");
  EXPECT_EQ(findings[0].importance, Importance::major);
  EXPECT_EQ(findings[1].importance, Importance::negligible);
  EXPECT_THAT(Survey(zoo(), "uniform|stride|calls_b").findings(threads::topic()), IsEmpty());
}

TEST(Findings, OfOneLineAreSummedOverKernels) {
  Profile profile = zoo();
  profile.kernels.assign(50, kernel_named(zoo(), "mandelbrot"));
  const std::vector<Finding> findings = Survey(profile).findings(main_topic());
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].parts().size(), 50U);
  EXPECT_NEAR(findings[0].share_of_all, 0.21, 0.01);
  EXPECT_EQ(findings[0].importance, Importance::major);
}

// The kernel is synthetic: 500 loops one after the other, which one thread goes round 32 times and the others once.
TEST(Findings, ThatAreSmallAreSummedByFunction) {
  Kernel kernel{.symbol = "loops", .shapes = {{{.block = Dim3{32, 1, 1}, .launches = 1, .measured_launches = 1}}}};
  const auto add = [&](const std::string& sass, std::uint64_t warps, std::uint64_t threads, std::uint64_t working) {
    kernel.code.offsets.push_back(kernel.code.size() * instruction_bytes);
    kernel.code.sass.push_back(sass);
    kernel.code.location.push_back(no_location);
    Columns& columns = kernel.shapes[0].columns;
    columns[Metric::warp_instructions].push_back(warps);
    columns[Metric::thread_instructions].push_back(threads);
    columns[Metric::predicated_on].push_back(working);
  };
  for (int loop = 0; loop < 500; ++loop) {
    add("NOP", 1, 32, 32);
    add("NOP", 32, 63, 63);
    add(std::format("@P0 BRA {:#x}", kernel.code.offsets.back()), 32, 63, 31);
  }
  add("EXIT", 1, 32, 32);
  kernel.code.functions = {{"loops", 0}};
  const Profile profile{.devices = {{}}, .kernels = {kernel}};
  const std::vector<Finding> findings = Survey(profile).findings(main_topic());
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].places.size(), 500U);
  EXPECT_NEAR(findings[0].share_of_kernel, 0.92, 0.01);
}

TEST(Findings, InALibrarysHeaderStandOnTheLineThatCallsIt) {
  Profile profile = zoo();
  profile.sources[1].path = "/usr/local/cuda/targets/x86_64-linux/include/zoo_util.cuh";
  EXPECT_EQ(largest_cause(profile, kernel_named(profile, "inlined")), "loop zoo.cu:61");
}

TEST(Findings, ShrinkOnceTheirAdviceIsTaken) {
  for (const char* kernel : {"sort_segments", "neighbour_forces"}) {
    std::vector<Finding> first;
    std::vector<std::uint64_t> slots;
    for (const char* recording : {"irregular.lanescope", "irregular-fixed.lanescope"}) {
      const Profile profile = load_profile(recorded(recording));
      first.push_back(Survey(profile, kernel).findings(threads::topic()).at(0));
      slots.push_back(KernelCounts(profile.kernels[first.back().kernel]).total().slots());
    }
    EXPECT_EQ(first[0].cause.kind, &threads::kind::loop);
    EXPECT_LT(first[1].cause.lost, first[0].cause.lost / 3) << kernel;
    EXPECT_LT(slots[1], slots[0] / 2) << kernel;
  }
}

TEST(Explanations, GiveTheReasonInOneSentenceAndLinkToTheCause) {
  const Profile flow = load_profile(recorded("flow.lanescope"));
  const Explanation body = explain_line(flow, "one_long_thread", 22);
  EXPECT_THAT(body.details(),
              testing::ContainsRegex("^9[4-7]% are inactive: they have left the loop on flow.cu:21 and"));
  ASSERT_EQ(body.causes.size(), 1U);
  EXPECT_EQ(place_of(kernel_named(flow, "one_long_thread").code, std::get<std::uint32_t>(body.causes[0].target))->line,
            21U);
  EXPECT_THAT(explain_line(flow, "one_long_thread", 21).affected.at(0).text, testing::StartsWith("flow.cu:22"));
  EXPECT_THAT(explain_line(flow, "nested_branches", 9).details(), testing::StartsWith("About "));
  EXPECT_THAT(explain_line(flow, "blocks_of_one", 9).details(), HasSubstr("97% are inactive: the block size"));
}

TEST(Explanations, FitTheLine) {
  EXPECT_EQ(explain_line(zoo(), "uniform", 13).headline, "All 32 threads work");
  EXPECT_EQ(explain_line(zoo(), "uneven_loop", 49).headline, "17.0 of 32 threads work, on average");
  EXPECT_THAT(explain_line(zoo(), "uneven_loop", 48).details(), HasSubstr("diverged 248 times, which is 97%"));
  EXPECT_THAT(explain_line(zoo(), "partial_warp", 17).details(),
              AllOf(HasSubstr("blocks of 48"), Not(HasSubstr("branch"))));
  EXPECT_THAT(explain_line(zoo(), "predicated", 41).details(),
              AllOf(HasSubstr("the condition on zoo.cu:41 is false"), Not(HasSubstr("inactive"))));
  EXPECT_THAT(explain_line(zoo(), "calls_b", 54).details(), HasSubstr("wastes nothing"));
}

}  // namespace
}  // namespace lanescope::test
