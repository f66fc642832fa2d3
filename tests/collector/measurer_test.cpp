#include <gmock/gmock.h>

#include <random>

#include "cupti_collector/measuring/measurer.hpp"
#include "tests/collector/simulated_gpu.hpp"

namespace lanescope::test {
namespace {

using collector::KernelPointer;
using collector::Launch;

constexpr std::size_t small_module = 10'000;
constexpr std::size_t framework_module = 100'000'000;

struct SimulatedProgram {
  KernelPointer load(const std::string& symbol, std::size_t bytes = small_module, bool shares_functions = false) {
    auto kernel = std::make_shared<collector::LoadedKernel>(
        collector::LoadedKernel{.symbol = symbol, .shared_module = shares_functions ? this : nullptr});
    gpu.load(kernel, bytes);
    return kernel;
  }

  void submit(const std::vector<Launch>& launches, bool has_unknown_launches = false) {
    const collector::Submission submission{launches, 0, has_unknown_launches};
    const collector::Measurer::Verdict verdict = measurer.before_launch(submission);
    for (const Launch& launch : launches) gpu.run(launch);
    measurer.after_launch(submission, verdict);
    submitted += launches.size();
  }

  void launch(const KernelPointer& kernel, std::uint32_t block = 32) { submit({{kernel, {1, 1, 1}, {block, 1, 1}}}); }

  // Exits, checks what holds for every program, and returns how many launches were measured.
  std::uint64_t exit() {
    measurer.before_exit();
    std::uint64_t measured = 0;
    std::uint64_t excused = 0;
    for (spool::Kernel& kernel : tally.checkpoint().kernels) {
      for (auto& [shape, functions] : kernel.shapes) {
        measured += shape.measured_launches;
        for (const auto& [symbol, columns] : functions) {
          const std::uint64_t threads = columns[Metric::thread_instructions].at(0);
          EXPECT_EQ(threads, shape.block ? shape.measured_launches * volume(*shape.block)
                                         : functions.at(kernel.symbol)[Metric::thread_instructions].at(0))
              << symbol << " in " << kernel.symbol;
        }
      }
      for (const auto& [reason, launches] : kernel.unmeasured) excused += launches;
    }
    EXPECT_EQ(measured + excused, submitted);
    return measured;
  }

  SimulatedGpu gpu;
  collector::Tally tally;
  collector::Measurer measurer{gpu, tally};
  std::uint64_t submitted = 0;
};

class Measuring : public testing::Test, protected SimulatedProgram {};

TEST_F(Measuring, BlockShapesAreKeptApartUpToTheLimit) {
  const KernelPointer kernel = load("k");
  for (std::uint32_t block = 1; block <= 100; ++block) launch(kernel, block);
  EXPECT_EQ(exit(), 100U);
  const auto& shapes = tally.checkpoint().kernels.at(0).shapes;
  ASSERT_EQ(shapes.size(), max_shapes_per_kernel + 1);
  EXPECT_EQ(shapes.back().shape.block, std::nullopt);
  EXPECT_EQ(shapes.back().shape.launches, 100 - max_shapes_per_kernel);
}

TEST_F(Measuring, KernelsThatWaitForEachOtherMeetAndAreMeasured) {
  const KernelPointer ping = load("ping");
  const KernelPointer pong = load("pong");
  for (int round = 0; round < 1000; ++round) {
    launch(ping, 32);
    gpu.held = true;
    launch(pong, 32);
    launch(pong, 64);
    gpu.held = false;
  }
  EXPECT_EQ(exit(), 3000U);
  EXPECT_LT(gpu.clock.count(), 15);
}

TEST_F(Measuring, KernelsThatShareAFunctionGetTheirOwnCountsOfIt) {
  for (const std::size_t bytes : {small_module, framework_module}) {
    SimulatedProgram program;
    const KernelPointer one = program.load("one", bytes, true);
    const KernelPointer two = program.load("two", 0, true);
    for (const KernelPointer& kernel : {one, two, two, one}) program.launch(kernel);
    EXPECT_EQ(program.exit(), 4U);
    EXPECT_TRUE(program.tally.checkpoint().kernels.at(1).shapes.at(0).functions.contains("callee"));
  }
}

TEST_F(Measuring, AFaultCostsOnlyTheKernelThatFaulted) {
  launch(load("good"));
  launch(load("bad"));
  gpu.faulted = true;
  EXPECT_EQ(exit(), 1U);
  EXPECT_TRUE(tally.lost_counts());
}

TEST_F(Measuring, LazyPatchingStepsInWhenEagerFails) {
  gpu.refuses = {collector::Patching::eager};
  launch(load("k"));
  EXPECT_EQ(exit(), 1U);
}

TEST_F(Measuring, LaunchesAreListedEvenIfCuptiRefuses) {
  gpu.refuses = {collector::Patching::eager, collector::Patching::lazy};
  launch(load("k"));
  EXPECT_EQ(exit(), 0U);
}

TEST_F(Measuring, CheckpointsAreFrequentButTakeLittleOfTheTime) {
  const KernelPointer kernel = load("k");
  for (int round = 0; round < 100'000; ++round) {
    launch(kernel);
    gpu.clock += collector::Seconds(0.0001);
    measurer.after_synchronize();
  }
  EXPECT_GT(gpu.checkpoints, 100);
  EXPECT_LT(gpu.clock.count(), 11);
}

// The simulated GPU fails the test on any call that would crash, hang or break a capture.
TEST_F(Measuring, RandomProgramsAreNeverHarmedOrMiscounted) {
  std::mt19937 random(4);
  std::uint64_t measured = 0;
  std::uint64_t all = 0;
  for (int round = 0; round < 500 && !HasFailure(); ++round) {
    SimulatedProgram program;
    const bool is_framework = round % 2 == 0;
    std::vector<KernelPointer> kernels{program.load("first", is_framework ? framework_module : small_module)};
    const auto any_launch = [&] {
      return Launch{kernels[random() % kernels.size()], {1, 1, 1}, {random() % 4 == 0 ? 48U : 32U, 1, 1}};
    };
    for (int step = 0; step < 60; ++step) {
      const auto action = random() % 16;
      if (action == 0) {
        program.gpu.held = false;  // the driver waits before it loads
        const auto name = random() % 6;
        kernels.push_back(program.load("k" + std::to_string(name), small_module, name < 3));
      } else if (action == 1 && !is_framework && !program.gpu.capturing) {
        program.gpu.held = true;  // not with lazy patching: see the limits in docs/collector.md
      } else if (action == 2 && !program.gpu.held) {
        program.measurer.before_capture();
        program.gpu.capturing = true;
      } else if (action == 3) {
        program.submit({any_launch(), any_launch()}, random() % 4 == 0);
      } else if (action < 9) {
        program.gpu.held = program.gpu.capturing = false;
        program.measurer.after_synchronize();
      } else {
        program.submit({any_launch()});
      }
    }
    program.gpu.held = program.gpu.capturing = false;
    measured += program.exit();
    all += program.submitted;
  }
  EXPECT_GT(measured, all * 2 / 3);
}

}  // namespace
}  // namespace lanescope::test
