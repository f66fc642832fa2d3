// The collector's library itself, loaded into a program by the stand-in driver. The sanitizers see all of it.
#include "core/analysis/counts.hpp"
#include "core/profile/profile_file.hpp"
#include "core/report/report.hpp"
#include "core/support/text.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

using testing::Pair;

fs::path built(const fs::path& path) { return program_folder().parent_path() / path; }
fs::path collector_library() { return built("lib/liblanescope-collector.so"); }

class Injection : public Workspace {
 protected:
  Profile record(const std::string& scenario, const std::string& options = "", int status = 0) {
    fake_the_gpu();
    fs::remove("p.lanescope");
    set_variable("LANESCOPE_COLLECTOR", collector_library());
    set_variable("LANESCOPE_CUPTI", built("stand-in/libcuda.so.1"));
    const Outcome outcome =
        shell(std::format("lanescope record -o p.lanescope {} -- env -u LD_LIBRARY_PATH stand-in-program {} {}",
                          options, shell_words({recorded_cubin()}), scenario));
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("Sanitizer|stand-in: ")));
    return load_profile("p.lanescope");
  }

  // The threads that were counted, by the size of their block.
  static std::map<std::uint32_t, std::uint64_t> threads_of(const Profile& profile, std::string_view symbol) {
    std::map<std::uint32_t, std::uint64_t> threads;
    for (const auto& [shape, columns] : kernel_named(profile, symbol).shapes) {
      if (shape.measured_launches > 0)
        threads[shape.block.value_or(Dim3())[0]] = columns[Metric::thread_instructions].at(0);
    }
    return threads;
  }
};

TEST_F(Injection, ThreadsThatShareAContextGetTheirOwnCounts) {
  const Profile profile = record("threads", "--all-launches");
  EXPECT_THAT(threads_of(profile, "uniform"),
              ElementsAre(Pair(32, 3200), Pair(64, 6400), Pair(96, 9600), Pair(128, 12800)));
  EXPECT_THAT(threads_of(profile, "if_else"), ElementsAre(Pair(64, 25600)));
  EXPECT_FALSE(profile.run.partial);
}

TEST_F(Injection, ContextsAndModulesMayComeAndGoOnAnyThread) {
  const Profile profile = record("contexts", "--all-launches");
  EXPECT_THAT(threads_of(profile, "uniform"), ElementsAre(Pair(32, 40 * 64)));
  EXPECT_THAT(profile.run.problems, IsEmpty());
  set_variable("STAND_IN_IS_HOPPER", "1");
  EXPECT_THAT(record("two_contexts").run.problems, ElementsAre(HasSubstr("another process or context")));
}

TEST_F(Injection, AGraphCountsWhenItIsReplayedAndNotWhenItIsCaptured) {
  const Profile profile = record("graph");
  EXPECT_THAT(threads_of(profile, "uniform"), ElementsAre(Pair(32, 64), Pair(64, 3 * 128)));
  EXPECT_EQ(kernel_named(profile, "if_else").launches(), 3U);
}

TEST_F(Injection, AGraphsTwinCountsAndOneReplayRunsUnpatched) {
  set_variable("STAND_IN_IS_HOPPER", "1");
  const Profile profile = record("graph");
  const Kernel& kernel = kernel_named(profile, "if_else");
  EXPECT_EQ(kernel.engines, Engines{2});
  EXPECT_THAT(kernel.unmeasured, ElementsAre(Pair(reasons::for_time.words, 1)));
  EXPECT_THAT(kernel.samples.stalls, ElementsAre(Pair("wait", ElementsAre(Pair(0, 1000)))));
}

TEST_F(Injection, ARepeatIsTimedAndSampledUnpatchedWithEitherEngine) {
  set_variable("STAND_IN_IS_HOPPER", "1");
  for (const char* options : {"--engine auto", "--engine cupti"}) {
    const Profile profile = record("forks", options);
    const Kernel& kernel = kernel_named(profile, "uniform");
    EXPECT_EQ(kernel.measured_launches(), 1U) << options;
    EXPECT_EQ(kernel.duration.timed_launches, 1U) << options;
    EXPECT_THAT(kernel.samples.stalls, ElementsAre(Pair("wait", ElementsAre(Pair(0, 1000))))) << options;
  }
  EXPECT_EQ(kernel_named(record("forks", "--no-time"), "uniform").duration, Duration());
}

TEST_F(Injection, KernelsThatAreLeftOutAreListed) {
  const Profile profile = record("threads", "--kernel if_else --all-launches");
  EXPECT_THAT(threads_of(profile, "if_else"), ElementsAre(Pair(64, 25600)));
  EXPECT_THAT(kernel_named(profile, "uniform").unmeasured, ElementsAre(Pair(HasSubstr("--kernel"), 200)));
}

TEST_F(Injection, ARangeMayBeNamedInWideLettersOrInAPayload) {
  EXPECT_THAT(threads_of(record("ranges", "--no-time --nvtx-range größe"), "uniform"), ElementsAre(Pair(32, 4 * 64)));
}

TEST_F(Injection, ALaunchThatTheDriverRefusesIsNone) {
  EXPECT_EQ(kernel_named(record("refused"), "uniform").launches(), 1U);
}

TEST_F(Injection, AForkedChildLeavesItsParentsCountsAlone) {
  EXPECT_THAT(threads_of(record("forks", "--all-launches"), "uniform"), ElementsAre(Pair(32, 128)));
}

TEST_F(Injection, ALaunchFromAnExitHandlerIsCounted) {
  EXPECT_THAT(threads_of(record("late"), "if_else"), ElementsAre(Pair(64, 128)));
}

TEST_F(Injection, AKilledChildProcessKeepsWhatHadFinishedAndIsMarkedPartial) {
  const Profile profile = record("killed");
  EXPECT_THAT(threads_of(profile, "uniform"), ElementsAre(Pair(32, 64)));
  EXPECT_TRUE(profile.run.partial);
}

TEST_F(Injection, AKernelThatWasRunningAtTheStopIsListedFirst) {
  const Profile profile = record("stopped", "", 130);
  const Survey survey(profile);
  EXPECT_THAT(profile.kernels.at(survey.kernels().front()).unmeasured,
              ElementsAre(Pair(HasSubstr("still running"), 1)));
  EXPECT_THAT(summary({survey}), HasSubstr("The cost of mandelbrot is not known"));
}

TEST_F(Injection, AStreamMayBeDestroyedFromAnotherContext) {
  EXPECT_THAT(threads_of(record("stream_of_another_context"), "uniform"), ElementsAre(Pair(32, 64)));
}

TEST_F(Injection, LaunchesAreListedInAProfileEvenIfNoneWasMeasured) {
  set_variable("STAND_IN_REFUSES", "1");
  const Profile profile = record("forks", "", 2);
  EXPECT_EQ(kernel_named(profile, "uniform").launches(), 2U);
  EXPECT_THAT(profile.run.problems, ElementsAre(HasSubstr("administrators")));

  set_variable("STAND_IN_IS_HOPPER", "1");
  const Profile counted = record("forks");
  EXPECT_THAT(counted.run.problems, ElementsAre(AllOf(HasSubstr("time of lines"), HasSubstr("administrators"))));
  EXPECT_EQ(kernel_named(counted, "uniform").duration.timed_launches, 1U);
}

TEST_F(Injection, CopiesCountForThreadsAndContextsThatComeAndGo) {
  set_variable("STAND_IN_IS_HOPPER", "1");
  const Profile profile = record("threads", "--all-launches");
  EXPECT_THAT(threads_of(profile, "uniform"),
              ElementsAre(Pair(32, 3200), Pair(64, 6400), Pair(96, 9600), Pair(128, 12800)));
  EXPECT_EQ(kernel_named(profile, "uniform").engines, Engines{200});
  EXPECT_EQ(kernel_named(record("contexts"), "uniform").engines, Engines{40});
  EXPECT_EQ(kernel_named(record("late"), "if_else").engines, Engines{1});
  EXPECT_THAT(kernel_named(record("stopped", "", 130), "mandelbrot").unmeasured,
              ElementsAre(Pair(HasSubstr("still running"), 1)));
}

TEST_F(Injection, WhatNoCopyCanCountGoesToCuptiWithTheReason) {
  set_variable("STAND_IN_IS_HOPPER", "1");
  const Profile both = record("large_blocks", "--no-time");
  EXPECT_THAT(threads_of(both, "uniform"), ElementsAre(Pair(512, 2048), Pair(1024, 2048)));
  EXPECT_THAT(kernel_named(both, "uniform").engines.left_to_cupti,
              ElementsAre(Pair(HasSubstr("no room for more registers"), 1)));
  EXPECT_THAT(kernel_named(record("large_blocks", "--no-time --engine blocks"), "uniform").unmeasured,
              ElementsAre(Pair(HasSubstr("cannot count it, as a block of 1024 threads"), 1)));
  EXPECT_EQ(kernel_named(record("large_blocks", "--engine cupti"), "uniform").engines, Engines());
}

TEST_F(Injection, ACuptiThatIsTooOldIsNamedBeforeTheRun) {
  fake_the_gpu();
  set_variable("LANESCOPE_CUPTI", built("stand-in/libcuda.so.1"));
  EXPECT_THAT(shell("STAND_IN_IS_OLD=1 lanescope record -- touch ran").err, HasSubstr("older than CUPTI 12.6"));
  EXPECT_FALSE(fs::exists("ran"));
}

// So it fits into a program that brings any libstdc++, or its own copy of one of our libraries.
TEST_F(Injection, TheLibraryExportsOnlyItsEntryPointsAndNeedsOnlyTheCLibrary) {
  const std::string library = shell_words({collector_library()});
  EXPECT_EQ(shell("nm -D --defined-only --format=just-symbols " + library).out,
            "InitializeInjection\nInitializeInjectionNvtx2\nInitializeInjectionNvtxExtension\n");
  if (LANESCOPE_OWN_LIBSTDCXX != 0) {
    EXPECT_EQ(
        shell("readelf -d " + library + R"( | grep NEEDED | grep -Ev '\[(ld-linux.*|libc|libm|libgcc_s)\.so')").out,
        "");
  }
}

}  // namespace
}  // namespace lanescope::test
