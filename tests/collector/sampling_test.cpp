// Which launches are measured: the user's choice, and the sample that bounds the time.
#include "tests/collector/simulated_program.hpp"

namespace lanescope::test {
namespace {

// Launches a, b, a, b…, and marks those that are measured.
std::string measured_with(const spool::Selection& selection) {
  SimulatedProgram program(selection);
  const std::array kernels{program.load("a"), program.load("b")};
  std::string marks;
  for (std::size_t i = 0; i < 8; ++i) {
    if (i == 2) program.policy.chooser.open_ranges = 1;
    if (i == 3) program.policy.chooser.profiler_started = true;
    if (i == 5) program.policy.chooser.open_ranges = 0;
    if (i == 7) program.policy.chooser.profiler_started = false;
    marks += program.launch(kernels[i % 2]) ? kernels[i % 2]->symbol : ".";
  }
  EXPECT_EQ(program.exit(), marks.size() - std::ranges::count(marks, '.'));
  for (const KernelSums& kernel : program.kernels()) EXPECT_TRUE(kernel.extrapolated.empty());
  return marks;
}

TEST(Choosing, EachOptionPicksItsLaunches) {
  EXPECT_EQ(measured_with({}), "abababa.");
  EXPECT_EQ(measured_with({.kernel = "b"}), ".b.b.b..");
  EXPECT_EQ(measured_with({.skip_kernel = "b"}), "a.a.a.a.");
  EXPECT_EQ(measured_with({.from_start = false}), "...baba.");
  EXPECT_EQ(measured_with({.nvtx_range = "step"}), "..aba...");
  EXPECT_EQ(measured_with({.launch_skip = 1, .launch_count = 2}), ".ba.....");
  EXPECT_EQ(measured_with({.kernel = "a", .launch_skip = 1, .launch_count = 2}), "..a.a...");
}

TEST(Choosing, WhatIsLeftOutRunsAtFullSpeed) {
  SimulatedProgram program({.kernel = "small"});
  const std::array kernels{program.load("small"), program.load("large")};
  for (int round = 0; round < 10; ++round) {
    program.launch(kernels[0]);
    program.launch(kernels[1], 32, Seconds(1));
  }
  EXPECT_EQ(program.exit(), 10U);
  EXPECT_LT(program.gpu.clock.count(), 10.1);
}

TEST(Sampling, TenSecondsOfWorkTakeBoundedTimeHoweverTheyAreCutUp) {
  for (const int launches : {20, 1'000, 10'000, 200'000}) {
    for (const bool polls : {false, true}) {
      SimulatedProgram program;
      const KernelPointer kernel = polls ? program.load_polling("k") : program.load("k");
      const Seconds each(10.0 / launches);
      for (int i = 0; i < launches; ++i) program.launch(kernel, 256, each, polls && launches > 20 ? 500 : 5000);
      EXPECT_GE(program.exit(), 1U);
      EXPECT_LT((program.gpu.clock - each * SimulatedGpu::slowdown).count(), 15) << launches;
    }
  }
}

TEST(Sampling, TheSampleThinsOutAndReachesTheEndOfTheRun) {
  SimulatedProgram program;
  const KernelPointer kernel = program.load("k");
  std::array<int, 4> by_quarter{};
  for (int i = 0; i < 200'000; ++i) {
    by_quarter.at(i / 50'000) += static_cast<int>(program.launch(kernel, 32, Seconds(0.0001)));
    program.synchronize();
  }
  EXPECT_GT(by_quarter[0], by_quarter[1]);
  EXPECT_GT(by_quarter[3], 0);
  EXPECT_TRUE(program.launch(program.load("late"), 32, Seconds(1)));
}

TEST(Sampling, AFirstLaunchThatIsNotTypicalStandsOnlyForItself) {
  SimulatedProgram program;
  const KernelPointer kernel = program.load("k");
  program.launch(kernel, 32, Seconds(0.001), 1000);
  for (int i = 0; i < 10'000; ++i) program.launch(kernel, 32, Seconds(0.001), 1);
  const std::uint64_t measured = program.exit();
  EXPECT_LT(measured, 100U);
  EXPECT_EQ(program.kernels().at(0).extrapolated.at("k")[Metric::thread_instructions].at(0), 32 * (10'001 - measured));
}

// As Triton's autotuner does: it clears the cache before each timed launch, and reads all times at the end.
TEST(Sampling, LaunchesThatAreTimedOverAndOverMostlyRunUnpatched) {
  SimulatedProgram program;
  const KernelPointer clear = program.load("clear");
  const KernelPointer candidate = program.load("candidate");
  EXPECT_TRUE(program.launch(candidate));
  int patched = 0;
  for (int i = 0; i < 100; ++i) {
    program.launch(clear);
    program.measurer.before_timed_event(0);
    patched += static_cast<int>(program.launch(candidate));
    program.measurer.before_timed_event(0);
  }
  EXPECT_EQ(patched, 4);
  program.measurer.after_time_read();
  EXPECT_TRUE(program.launch(candidate));
}

TEST(Sampling, AProgramThatTakesOneTimeIsMeasuredWhole) {
  SimulatedProgram program;
  const KernelPointer kernel = program.load("k");
  program.launch(kernel);
  program.measurer.before_timed_event(0);
  for (int i = 0; i < 20; ++i) program.launch(kernel);
  program.measurer.before_timed_event(0);
  EXPECT_EQ(program.exit(), 21U);
}

TEST(Sampling, AllLaunchesMeansAll) {
  SimulatedProgram program({.all_launches = true});
  const KernelPointer kernel = program.load("k");
  for (int i = 0; i < 100; ++i) program.launch(kernel, 32, Seconds(0.01));
  EXPECT_EQ(program.exit(), 100U);
}

TEST(Sampling, ReplaysOfAGraphThatCuptiHasLostAreListedAsSuch) {
  SimulatedProgram program;
  const BatchPointer graph = program.instantiate({{program.load("k"), {1, 1, 1}, {32, 1, 1}}});
  for (int i = 0; i < 100; ++i) program.submit(graph, Seconds(0.001));
  EXPECT_EQ(program.exit(), 5U);
  EXPECT_EQ(program.kernels().at(0).unmeasured.at(std::string(reasons::lost_graph.words)), 94U);
}

}  // namespace
}  // namespace lanescope::test
