// Small programs for situations in which a profiler can do harm or go wrong. Each one's first comment gives its right
// answer.
#include "core/findings/survey.hpp"
#include "core/support/text.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace lanescope::test {
namespace {

using testing::Key;

class GpuCases : public Gpu {
 protected:
  Profile record_case(const std::string& name, const std::string& options = "", int status = 0) {
    compile("tests/data/cases/" + name + ".cu", "-O3 -lineinfo " + options);
    return record("", status);
  }
  static std::string python(const std::string& name) {
    return shell_words({"python3", in_project("tests/data/cases/" + name + ".py")});
  }
  static void expect_all_measured(const Profile& profile) {
    for (const Kernel& kernel : profile.kernels)
      EXPECT_EQ(measured_or_timed(kernel), kernel.launches()) << kernel.symbol;
  }
};

TEST_F(GpuCases, LaunchesOfTwoSizesAreWeightedRightly) {
  options_ = "--engine cupti";  // which is slow enough to need a sample
  const Profile profile = record_case("alternating_grids");
  const auto lost_in = [&](const char* symbol) {
    return KernelCounts(kernel_named(profile, symbol)).total().weighted_lost();
  };
  EXPECT_NEAR(Counts::ratio(lost_in("_Z5mixedPf"), lost_in("_Z6steadyPf")), 5.0, 0.05);
}

TEST_F(GpuCases, AKernelThatWasRunningAtTheStopComesFirst) {
  const Profile profile = record_case("stopped_render", "", 130);
  EXPECT_EQ(profile.kernels.at(Survey(profile).kernels().front()).symbol, "render");
  EXPECT_THAT(outcome_.err, AllOf(HasSubstr("The cost of render is not known"), Not(HasSubstr("in this run"))));
}

TEST_F(GpuCases, OldLaunchCallsAreListed) {
  const Profile profile = record_case("old_launch_calls", "-lcuda");
  EXPECT_EQ(outcome_.out, "448 cudaSuccess\n");
  EXPECT_EQ(hottest_in(kernel_named(record_command("--no-time -- ./program"), "counted")), 6 * 64U);
  EXPECT_EQ(kernel_named(profile, "on_all_devices").launches(), 1U);
}

TEST_F(GpuCases, KernelsInConditionalNodesAreCountedByCopiesAndListedByCupti) {
  const Profile counted = record_case("graph_while");
  EXPECT_THAT(outcome_.out, testing::EndsWith("261 steps cudaSuccess\n261 steps cudaSuccess\n261 steps cudaSuccess\n"));
  EXPECT_EQ(kernel_named(counted, "_Z4stepPiy").measured_launches(), 3 * 261U) << outcome_.err;
  EXPECT_THAT(kernel_named(record_command("--engine cupti -- ./program"), "_Z4stepPiy").unmeasured,
              ElementsAre(Key(HasSubstr("conditional node,"))));
}

TEST_F(GpuCases, GraphsGiveTheSameResultsAndAreCountedByCopies) {
  compile("tests/gpu/programs/graphs.cu");
  const Profile profile = record("");
  EXPECT_EQ(outcome_.out, shell("./program").out);
  expect_all_measured(profile);
  for (const Kernel& kernel : profile.kernels)
    EXPECT_EQ(kernel.engines.by_blocks, kernel.measured_launches()) << kernel.symbol << outcome_.err;
  with_each_engine([&] {
    const Profile all = record("all");
    EXPECT_GT(kernel_named(all, "add_from").measured_launches(), 8U);
    EXPECT_THAT(kernel_named(all, "add_with_all_registers").unmeasured,
                Contains(Key(HasSubstr("would change the result"))));
    EXPECT_EQ(outcome_.out, shell("./program all").out);
  });
}

TEST_F(GpuCases, ChildKernelsAreListedAndThoseOfTheSameKernelAreCounted) {
  for (const std::string& options :
       {std::string(), "-DLARGE -include " + shell_words({in_project("tests/gpu/programs/ballast.cuh")})}) {
    const Profile profile = record_case("child_kernels", "-rdc=true " + options);
    EXPECT_EQ(outcome_.out, "320 96 cudaSuccess\n");
    EXPECT_EQ(hottest_in(kernel_named(profile, "_Z4nestPii")), 96U);
    EXPECT_EQ(hottest_in(kernel_named(profile, "_Z6parentPi")), 32U);
    EXPECT_THAT(kernel_named(profile, "_Z5childPi").unmeasured, ElementsAre(Key(HasSubstr("another kernel"))));
  }
}

TEST_F(GpuCases, ProgramsGiveTheirRightAnswersAndAreMeasuredWhole) {
  for (const auto& [name, answer] : {std::pair("dependent_launch", "6400 128 256 cudaSuccess"),
                                     {"elected", "2048 cudaSuccess"},
                                     {"green_context", "960 cudaSuccess"},
                                     {"library_routines", "cudaSuccess"},
                                     {"watchdog", "200000 trips"}}) {
    SCOPED_TRACE(name);
    expect_all_measured(record_case(name, "-lcuda"));
    EXPECT_THAT(outcome_.out, HasSubstr(answer));
  }
}

TEST_F(GpuCases, ProgramsThatCuptiMeasuresOnlyInPartGiveTheirRightAnswers) {
  record_case("host_flag");
  EXPECT_EQ(outcome_.out, "saw the flag: 1\n");
  record_case("graph_update");
  EXPECT_THAT(outcome_.out, AllOf(HasSubstr("mode 3: 0 wrong"), Not(HasSubstr("gave"))));
  EXPECT_EQ(kernel_named(record_case("device_services"), "_Z9allocatesPi").measured_launches(), 1U);
  EXPECT_EQ(outcome_.out, "hello 0\n496\ncudaErrorAssert\n");
}

TEST_F(GpuCases, TritonsAutotunerSeesTheTimesThatItSeesAlone) {
  SKIP_WITHOUT_MODULE("triton");
  const auto time_of = [](int block, const std::string& out) {
    const std::string key = std::format("{}: ", block);
    return std::stod(out.substr(out.rfind(key) + key.size()));
  };
  const auto choice_in = [](const std::string& out) { return std::stoi(out.substr(std::strlen("True B: "))); };
  const std::string alone = shell(python("triton_autotune")).out;
  const double best = time_of(choice_in(alone), alone);
  record_command("-- " + python("triton_autotune"));
  ASSERT_THAT(outcome_.out, testing::StartsWith("True B: "));
  EXPECT_LT(time_of(choice_in(outcome_.out), alone), 1.1 * best) << "two block sizes are nearly equal in speed";
  EXPECT_LT(time_of(choice_in(alone), outcome_.out), 1.2 * best);
}

TEST_F(GpuCases, XlasAutotunerIsNotDisturbed) {
  SKIP_WITHOUT_MODULE("jax");
  record_command("-- " + python("jax_while"));
  EXPECT_THAT(outcome_.out, AllOf(HasSubstr("max of input 9999 ok"), Not(HasSubstr("WRONG"))));
  EXPECT_THAT(outcome_.err, Not(HasSubstr("Delay kernel timed out")));
}

TEST_F(GpuCases, ADataLoaderMayFork) {
  SKIP_WITHOUT_MODULE("torch");
  EXPECT_FALSE(record_command("-- " + python("dataloader_conv")).run.partial);
  EXPECT_EQ(split(outcome_.out, '\n'), split("1843200\n1843200\n1843200\n1843200\n1843200\n1843200\n", '\n'));
}

TEST_F(GpuCases, CupyProgramsGiveTheirRightAnswers) {
  SKIP_WITHOUT_MODULE("cupy");
  record_command("-- " + python("same_name"));
  EXPECT_EQ(outcome_.out, "101 102 103 104 105 106\n101 102 103 104 105 106\n");
  SKIP_WITHOUT_MODULE("torch");
  record_command("-- " + python("host_flag_torch"));
  EXPECT_EQ(outcome_.out, "saw the flag: 1\n");
}

}  // namespace
}  // namespace lanescope::test
