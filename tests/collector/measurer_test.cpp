#include <random>

#include "tests/collector/simulated_program.hpp"

namespace lanescope::test {
namespace {

class Measuring : public testing::Test, protected SimulatedProgram {};

TEST_F(Measuring, BlockShapesAreKeptApartUpToTheLimit) {
  const KernelPointer kernel = load("k");
  for (std::uint32_t block = 1; block <= 100; ++block) launch(kernel, block);
  EXPECT_EQ(exit(), 100U);
  const auto shapes = kernels().at(0).shapes;
  ASSERT_EQ(shapes.size(), max_shapes_per_kernel + 1);
  EXPECT_EQ(shapes.back().shape.block, std::nullopt);
  EXPECT_EQ(shapes.back().shape.launches, 100 - max_shapes_per_kernel);
}

TEST(CounterRun, PatchesNothingIsBoundedAndLeavesKernelsThatMayWaitAlone) {
  SimulatedProgram program({.counters = true});
  const KernelPointer ping = program.load_polling("ping");
  const KernelPointer other = program.load("other");
  program.launch(ping);
  program.gpu.held = true;
  program.launch(other);
  program.synchronize();
  for (int round = 0; round < 10'000; ++round) program.launch(other);
  EXPECT_EQ(program.exit(), 0U);
  const std::vector<KernelSums> kernels = program.kernels();
  EXPECT_TRUE(kernels.at(0).shapes[0].shape.counters.empty());
  EXPECT_GT(kernels.at(1).shapes[0].shape.counters.at(counter::launches), 200U);
  EXPECT_LT(program.gpu.clock.count(), 6);
}

TEST_F(Measuring, KernelsThatWaitForEachOtherMeetAndAreMeasured) {
  const KernelPointer ping = load_polling("ping");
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

TEST_F(Measuring, InALargeProgramTheyMeetUnmeasuredEvenAfterAWarmUp) {
  const KernelPointer ping = load_polling("ping", framework_module);
  const KernelPointer other = load("other");
  EXPECT_TRUE(launch(other));
  EXPECT_FALSE(launch(ping));
  synchronize();
  EXPECT_FALSE(launch(ping));
  gpu.held = true;
  EXPECT_FALSE(launch(load("pong")));
  synchronize();
  EXPECT_TRUE(launch(other));
  EXPECT_EQ(exit(), 2U);
}

TEST_F(Measuring, SoDoesALargeKernelThatSpinsOnlyInALaterLaunch) {
  gpu.several_streams = false;
  const KernelPointer consumer = load_polling("consumer", framework_module);
  consumer->waiting.spins = true;
  launch(consumer, 256, {}, 500);
  synchronize();
  EXPECT_FALSE(launch(consumer, 256, {}, 500));
  gpu.held = true;
  EXPECT_FALSE(launch(load("producer")));
  EXPECT_EQ(exit(), 0U);
}

TEST_F(Measuring, ALargeKernelOrAGraphThatWaitsForTheHostDelaysItOnlySoLong) {
  for (const bool is_graph : {false, true}) {
    SimulatedProgram program;
    const KernelPointer gate = program.load_polling("gate");
    const KernelPointer work = program.load("work");
    gate->waiting.on_host = true;
    if (is_graph) {
      program.submit(std::make_shared<Batch>(Batch{.launches = {{work, {1, 1, 1}, {32, 1, 1}}}, .holds_stream = true}));
    } else {
      program.launch(gate, 256, {}, 4096);
    }
    program.gpu.held = true;
    for (const std::uint32_t block : {32, 64, 96}) program.launch(work, block);
    EXPECT_LT(program.gpu.clock.count(), 35);
  }
}

TEST_F(Measuring, AKernelThatOnlyLooksAsIfItWaitsIsMeasuredOnceItHasFinishedAlone) {
  const KernelPointer scan = load_polling("scan", framework_module);
  EXPECT_FALSE(launch(scan, 256, {}, 500));
  EXPECT_TRUE(launch(scan, 256, {}, 500));
  EXPECT_TRUE(launch(load_polling("fills the GPU"), 256, {}, 5000));
}

TEST_F(Measuring, KernelsThatShareAFunctionGetTheirOwnCountsOfIt) {
  for (const std::size_t bytes : {small_module, framework_module}) {
    SimulatedProgram program;
    const KernelPointer one = program.load("one", bytes, true);
    const KernelPointer two = program.load("two", 0, true);
    for (const KernelPointer& kernel : {one, two, two, one}) program.launch(kernel);
    EXPECT_EQ(program.exit(), 4U);
    EXPECT_TRUE(program.kernels().at(1).shapes.at(0).functions.contains("callee"));
  }
}

TEST_F(Measuring, CountsThatLackAThreadAreDroppedAndTheKernelGetsAnotherTry) {
  const KernelPointer kernel = load("k");
  gpu.threads_missed = 1;
  launch(kernel, 64);
  synchronize();
  EXPECT_THAT(kernels().at(0).unmeasured, testing::ElementsAre(testing::Pair(reasons::not_counted.words, 1)));
  launch(kernel, 64);
  EXPECT_EQ(exit(), 1U);
}

TEST_F(Measuring, AModuleThatIsLoadedLaterIsPatchedToo) {
  launch(load("early"));
  launch(load("late"));
  EXPECT_EQ(exit(), 2U);
}

TEST(MeasuringWithOptions, CountsThatAreMixedWithThoseOfALeftOutLaunchAreDropped) {
  SimulatedProgram program({.launch_count = 1});
  const KernelPointer waiting = program.load_polling("waiting");
  program.launch(waiting);
  program.gpu.held = true;
  program.launch(waiting);
  EXPECT_EQ(program.exit(), 0U);
}

TEST_F(Measuring, KernelsOfOneNameAreKeptApartOrElseNotCounted) {
  const std::array twins{load("k"), load("k")};
  for (const KernelPointer& kernel : {twins[0], twins[1], twins[0], twins[1]}) launch(kernel);
  submit(instantiate({{twins[0], {1, 1, 1}, {32, 1, 1}}, {twins[1], {1, 1, 1}, {32, 1, 1}}}));
  EXPECT_EQ(exit(), 4U);
  EXPECT_THAT(kernels().at(0).unmeasured, testing::ElementsAre(testing::Pair(reasons::same_name.words, 2)));
}

TEST_F(Measuring, AFunctionThatTwoKernelsOfAGraphShareIsGivenToNeither) {
  submit(instantiate({{load("one", small_module, true), {1, 1, 1}, {32, 1, 1}},
                      {load("two", small_module, true), {1, 1, 1}, {32, 1, 1}}}));
  EXPECT_EQ(exit(), 0U);
}

// It takes the kernel called "long", and counts nothing.
class OtherSource final : public collector::Source {
 public:
  explicit OtherSource(collector::Tally& tally) : tally_(tally) {}

  Verdict obstacle_to(const Batch& batch, collector::StreamId /*stream*/) override {
    return batch.launches.front().kernel->symbol == "long" ? nullptr : &reasons::refused;
  }
  collector::Plan before_launch(Batch& /*batch*/, Verdict verdict, collector::StreamId /*stream*/) override {
    return {verdict, verdict == nullptr ? this : nullptr};
  }
  std::optional<Seconds> after_launch(const Batch& batch) override {
    tally_.add_unmeasured(*batch.launches.front().kernel, batch.launches.front().alone(), reasons::other_source);
    return std::nullopt;
  }

 private:
  collector::Tally& tally_;
};

TEST(MeasuringSources, ASecondOneTakesItsLaunchesAndTheFirstKeepsOutOfTheirWay) {
  SimulatedProgram program({}, [](collector::Tally& tally) { return std::make_unique<OtherSource>(tally); });
  const std::array kernels{program.load("short"), program.load("long")};
  for (int round = 0; round < 5; ++round) {
    program.launch(kernels[0]);
    program.launch(kernels[1], 32, Seconds(0.1));
  }
  EXPECT_EQ(program.exit(), 5U);
  EXPECT_EQ(program.kernels().at(1).unmeasured.at(std::string(reasons::other_source.words)), 5U);
  EXPECT_LT(program.gpu.clock.count(), 0.6);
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
    gpu.clock += Seconds(0.0001);
    synchronize();
  }
  EXPECT_GT(gpu.checkpoints, 100);
  EXPECT_LT(gpu.clock.count(), 11);
}

void take_random_steps(SimulatedProgram& program, std::mt19937& random, std::size_t module_bytes) {
  const KernelPointer waiting = program.load_polling("waiting");
  std::vector<BatchPointer> graphs;
  std::vector<KernelPointer> kernels{program.load("first", module_bytes)};
  const auto any_launch = [&] {
    return Launch{kernels[random() % kernels.size()], {1, 1, 1}, {random() % 4 == 0 ? 48U : 32U, 1, 1}};
  };
  for (int step = 0; step < 60; ++step) {
    const auto action = random() % 20;
    if (action == 0) {
      program.gpu.held = false;  // the driver waits before it loads
      const auto name = random() % 6;
      kernels.push_back(program.load("k" + std::to_string(name), small_module, name < 3));
    } else if (action == 1 && !program.gpu.capturing) {
      program.launch(waiting);
      program.gpu.held = true;
    } else if (action == 2 && !program.gpu.capturing) {
      program.measurer.before_hold(0);
      program.gpu.held = true;
    } else if (action == 3 && !program.gpu.held) {
      program.measurer.before_capture();
      program.gpu.capturing = true;
    } else if (action == 4) {
      graphs.push_back(program.instantiate({any_launch(), any_launch()}, random() % 4 == 0));
    } else if (action == 5 && !graphs.empty()) {
      program.submit(graphs[random() % graphs.size()]);
    } else if (action < 12) {
      program.gpu.capturing = false;
      program.synchronize();
    } else {
      const Launch launch = any_launch();
      program.launch(launch.kernel, launch.block[0], Seconds(0.001) * (random() % 8 / 7));
    }
  }
}

// The simulated GPU fails the test on any call that would crash, hang or break a capture.
TEST_F(Measuring, RandomProgramsAreNeverHarmedOrMiscounted) {
  std::mt19937 random(4);
  std::uint64_t measured = 0;
  std::uint64_t all = 0;
  for (int round = 0; round < 500 && !HasFailure(); ++round) {
    SimulatedProgram program({.skip_kernel = round % 3 == 0 ? "k[14]" : "", .launch_skip = random() % 3});
    take_random_steps(program, random, round % 2 == 0 ? framework_module : small_module);
    program.gpu.held = program.gpu.capturing = false;
    measured += program.exit();
    all += program.submitted;
  }
  EXPECT_GT(measured, all / 2);
}

}  // namespace
}  // namespace lanescope::test
