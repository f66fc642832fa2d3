// The collector on a real GPU. docs/collector.md lists the traps that these tests walk into.
#include <csignal>

#include "core/import/importer.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/same_counts.hpp"

namespace lanescope::test {
namespace {

constexpr const char* traps_source = "tests/gpu/programs/traps.cu";

TEST_F(Gpu, EveryCountEqualsThatOfNsightCompute) {
  if (shell("command -v ncu").status != 0) GTEST_SKIP() << "This test needs ncu.";
  compile(zoo_source);
  const Profile profile = record("once");
  EXPECT_EQ(profile.kernels.size(), 12U);
  EXPECT_EQ(profile.sources.at(0).bytes, read_file(in_project(zoo_source)));
  EXPECT_FALSE(profile.run.partial || profile.sources.at(0).changed_since_build);

  ASSERT_EQ(shell("ncu --clock-control none --section SourceCounters -o peer ./program once").status, 0);
  const Profile peer = import_profile({"peer.ncu-rep"});
  EXPECT_GT(expect_same_counts(profile, peer), 3000U);
  EXPECT_EQ(peer.devices.at(0).name, profile.devices.at(0).name);
}

TEST_F(Gpu, SoDoThoseOfThrustCubAndCublas) {
  if (shell("command -v ncu").status != 0) GTEST_SKIP() << "This test needs ncu.";
  compile("tests/gpu/programs/libraries.cu", "-O3 -lineinfo --extended-lambda -lcublas");
  const Profile profile = record_command("--all-launches -- ./program");
  ASSERT_EQ(shell("ncu --clock-control none --metrics inst_executed,thread_inst_executed,thread_inst_executed_true -o "
                  "peer ./program")
                .status,
            0);
  EXPECT_GT(expect_same_counts(profile, import_profile({"peer.ncu-rep"})), 30'000U);
}

TEST_F(Gpu, RepeatedLaunchesAddUpFromThreadsGraphsAndAcrossAReset) {
  compile(zoo_source);
  with_each_engine([&] {
    const Profile once = record("once");
    for (const auto& [mode, times] : {std::pair("threads 50", 100U), {"graph 10", 10U}}) {
      const Profile profile = record(mode);
      for (const char* symbol : {"uniform", "uneven_loop"}) {
        const Kernel& kernel = kernel_named(profile, symbol);
        EXPECT_EQ(measured_or_timed(kernel), times) << mode << ' ' << symbol;
        EXPECT_EQ(working_in(profile, symbol), kernel.measured_launches() * working_in(once, symbol)) << mode;
      }
    }
    EXPECT_EQ(working_in(record("reset"), "uniform"), 2 * working_in(once, "uniform"));

    const Profile faulted = record("fault");
    EXPECT_TRUE(faulted.run.partial);
    EXPECT_EQ(working_in(faulted, "uniform"), working_in(once, "uniform"));
    EXPECT_EQ(kernel_named(faulted, "fault").measured_launches(), 0U);
  });
}

TEST_F(Gpu, ProgramsThatWaitOrCaptureAreNotDisturbed) {
  compile(traps_source);
  with_each_engine([&] {
    const Profile waiting = record("wait");
    EXPECT_EQ(measured_or_timed(kernel_named(waiting, "ping")), 50U);
    EXPECT_EQ(measured_or_timed(kernel_named(waiting, "pong")), 50U);
    // Once CUPTI's patch is off for a launch that is timed, it cannot come back on while a stream is held.
    EXPECT_GE(measured_or_timed(kernel_named(record("wait_for_host"), "plain")), options_.contains("cupti") ? 2U : 3U);
    EXPECT_EQ(measured_or_timed(kernel_named(record("graph_waits_for_host"), "plain")), 3U);

    const Profile capturing = record("capture");
    EXPECT_EQ(kernel_named(capturing, "plain").measured_launches(), 1U);
    EXPECT_EQ(kernel_named(capturing, "caller_a").unmeasured.size(), 1U);
  });
}

TEST_F(Gpu, NorAreTheyInAProgramThatIsTooLargeToPatchEagerly) {
  compile(traps_source, "-O3 -DLARGE");
  options_ = "--engine auto";
  EXPECT_EQ(measured_or_timed(kernel_named(record("wait"), "pong")), 50U);
  EXPECT_EQ(measured_or_timed(kernel_named(record("wait_for_host"), "plain")), 3U);

  options_ = "--engine cupti";
  const Profile waiting = record("wait");
  EXPECT_EQ(measured_or_timed(kernel_named(waiting, "plain")), 50U);
  EXPECT_THAT(outcome_.err, HasSubstr("may wait for other kernels"));
  EXPECT_EQ(kernel_named(record("wait_after_warm_up"), "ping").launches(), 2U);
  EXPECT_EQ(kernel_named(record("wait_for_host"), "plain").measured_launches(), 1U);
  EXPECT_EQ(kernel_named(record("graph_waits_for_host"), "plain").launches(), 3U);
}

TEST_F(Gpu, AnotherThreadMayLoadAndUnloadCodeMeanwhile) {
  compile(zoo_source, "-cubin");
  fs::rename("program", "zoo.cubin");
  for (const char* options : {"-O3", "-O3 -DLARGE"}) {
    compile(traps_source, options);
    with_each_engine([&] {
      const Profile profile = record_command("--skip-kernel caller_a -- ./program unloading zoo.cubin");
      EXPECT_GT(kernel_named(profile, "plain").measured_launches(), 0U) << options;
    });
  }
}

TEST_F(Gpu, AProgramsOwnUseOfCuptiIsNamed) {
  compile(traps_source);
  EXPECT_EQ(measured_or_timed(kernel_named(record("subscribe"), "plain")), 2U);
  EXPECT_THAT(outcome_.err, HasSubstr("only one user"));
  const int status = shell("lanescope record -- ./program subscribe_first 2>err").status;
  EXPECT_EQ(status, fs::exists("program.lanescope") ? 0 : 2);
  EXPECT_THAT(read_file("err"), HasSubstr("only one user"));
  EXPECT_TRUE(record("finalize").run.partial);
  EXPECT_THAT(outcome_.err, HasSubstr("shut CUPTI down"));
}

TEST_F(Gpu, KernelsThatAreLaunchedFromTheDeviceAreNamedAsMissing) {
  compile("tests/gpu/programs/nested.cu", "-O3 -rdc=true");
  const Profile profile = record("");
  EXPECT_THAT(outcome_.err, AllOf(HasSubstr("parent launches kernels"), HasSubstr("The cost of child is not known")));
  for (const Function& function : kernel_named(profile, "parent").code.functions) EXPECT_NE(function.symbol, "child");
}

TEST_F(Gpu, ShapesAreKeptApartWithTheDriversOccupancy) {
  compile(traps_source);
  with_each_engine([&] {
    const Profile shapes = record("shapes");
    std::map<std::uint64_t, std::uint64_t> threads_by_block;
    for (const auto& [shape, columns] : kernel_named(shapes, "plain").shapes) {
      threads_by_block[volume(shape.block.value())] = columns[Metric::thread_instructions].at(0);
    }
    EXPECT_THAT(threads_by_block, ElementsAre(std::pair(32, 64), std::pair(48, 96))) << "the repeat is timed";

    const Profile occupancy = record("occupancy");
    std::string blocks;
    for (const ShapeCounts& counts : kernel_named(occupancy, "hungry").shapes) {
      blocks += std::to_string(counts.shape.occupancy.value().blocks) + '\n';
    }
    EXPECT_EQ(blocks, outcome_.out);
  });
}

TEST_F(Gpu, ASharedDeviceFunctionIsCountedForEachCaller) {
  for (const char* options : {"-O3 -lineinfo -rdc=true", "-G", "-O3 -lineinfo -rdc=true -DLARGE"}) {
    compile(traps_source, options);
    const Profile profile = record("callee");
    for (const char* symbol : {"caller_a", "caller_b"}) {
      const Kernel& kernel = kernel_named(profile, symbol);
      const Function& callee = kernel.code.functions.at(1);
      EXPECT_EQ(callee.symbol, "_Z8trianglei");
      EXPECT_EQ(KernelCounts(kernel).of(callee.first_instruction)[Metric::thread_instructions],
                kernel.measured_launches() * 32U)
          << options;
      EXPECT_EQ(measured_or_timed(kernel), 3U) << options;
      EXPECT_NE(kernel.code.location[callee.first_instruction], no_location) << options;
    }
  }
}

TEST_F(Gpu, CountsSurviveEveryKindOfEnding) {
  compile(traps_source);
  with_each_engine([&] {
    for (const auto& [mode, status, launches, partial] : {std::tuple("no_sync", 0, 1U, false),
                                                          {"fork", 0, 2U, false},
                                                          {"_exit", 0, 1U, true},
                                                          {"killed", 128 + SIGKILL, 1U, true},
                                                          {"full_disk", 0, 1U, true},
                                                          {"abort", 128 + SIGABRT, 1U, true}}) {
      const Profile profile = record(mode, status);
      EXPECT_EQ(measured_or_timed(kernel_named(profile, "plain")), launches) << mode;
      EXPECT_EQ(profile.run.partial, partial) << mode;
    }

    fs::remove("started");
    const Profile stopped =
        record("endless & until [ -e started ]; do sleep 0.01; done; kill $!; wait $!", 128 + SIGTERM);
    EXPECT_GT(kernel_named(stopped, "plain").measured_launches(), 0U);
    EXPECT_TRUE(temporary_folder_is_empty());
  });
}

TEST_F(Gpu, ACuptiThatDoesNotLoadIsNamedAndTheProgramStillRuns) {
  compile(zoo_source);
  const Outcome outcome = shell("touch empty.so; LANESCOPE_CUPTI=empty.so lanescope record -- ./program once");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, HasSubstr("cudaSuccess"));
  EXPECT_THAT(outcome.err, HasSubstr("CUPTI did not load"));
}

}  // namespace
}  // namespace lanescope::test
