// Each way of launching, and of choosing launches, against the formula in programs/launches.cu.
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace lanescope::test {
namespace {

constexpr const char* launches_source = "tests/gpu/programs/launches.cu";
constexpr std::uint64_t threads_a_round = 528;

class GpuLaunches : public Gpu {
 protected:
  void build(const std::string& options = "") const {
    compile(launches_source, "-O3 -lineinfo -std=c++20 --extended-lambda -lcuda " + options);
  }
  void expect_four_rounds_each_way() {
    ASSERT_EQ(shell(nvcc() + " -ptx -std=c++20 --extended-lambda " + shell_words({in_project(launches_source)})).status,
              0);
    for (const char* mode : {"cluster", "cooperative", "per_thread_streams", "later_thread", "short_lived_streams",
                             "contexts", "modules", "built_graph"}) {
      const Profile profile = record(mode);
      const Kernel& ramp = kernel_named(profile, "ramp");
      EXPECT_EQ(measured_or_timed(ramp), ramp.launches()) << mode;
      EXPECT_FALSE(profile.run.partial) << mode;
      EXPECT_EQ(rounds_of(profile) * ramp.launches(), 4 * ramp.measured_launches()) << mode;
    }
    // CUPTI may lose a node whose parameters have changed. That replay is then listed, not counted wrongly.
    const Profile changed = record_command("--no-time -- ./program changed_graph");
    EXPECT_EQ(kernel_named(changed, "other").launches(), 4U);
    EXPECT_EQ(kernel_named(changed, "ramp").launches(), 5U);
    EXPECT_EQ(rounds_of(changed), kernel_named(changed, "ramp").unmeasured.empty() ? 4 + 3 : 4);
  }
  static double rounds_of(const Profile& profile, std::string_view symbol = "ramp") {
    return static_cast<double>(hottest_in(kernel_named(profile, symbol))) / threads_a_round;
  }
};

TEST_F(GpuLaunches, EveryWayOfLaunchingIsCountedExactly) {
  build();
  with_each_engine([&] { expect_four_rounds_each_way(); });
}

TEST_F(GpuLaunches, AlsoInAProgramThatIsTooLargeToPatchEagerly) {
  build("-DLARGE");
  options_ = "--engine cupti";
  expect_four_rounds_each_way();
}

TEST_F(GpuLaunches, CodeThatTheDriverCompilesHasItsLines) {
  build("--default-stream per-thread -gencode arch=compute_75,code=compute_75");
  const Profile profile = record_command("-- env CUDA_FORCE_PTX_JIT=1 ./program phases");
  EXPECT_EQ(rounds_of(profile), 1 + 2 + 3 + 4 + 5 + 6 + 7);
  EXPECT_THAT(outcome_.err, HasSubstr("launches.cu:"));
}

TEST_F(GpuLaunches, LambdasAreKeptApart) {
  build();
  const Profile profile = record("lambdas");
  ASSERT_EQ(profile.kernels.size(), 2U);
  EXPECT_NE(short_name(profile.kernels[0].symbol), short_name(profile.kernels[1].symbol));
  EXPECT_EQ(hottest_in(profile.kernels[0]), threads_a_round);
  EXPECT_EQ(hottest_in(profile.kernels[1]), 2 * threads_a_round);
}

TEST_F(GpuLaunches, EachOptionPicksItsLaunches) {
  build();
  for (const auto& [options, rounds] : {std::pair("--kernel ramp --launch-skip 1 --launch-count 2", 2 + 3),
                                        {"--skip-kernel other --profile-from-start off", 3 + 4 + 5 + 6 + 7},
                                        {"--nvtx-range solve", 5 + 6}}) {
    const Profile profile = record_command(options + std::string(" -- ./program phases"));
    EXPECT_EQ(rounds_of(profile), rounds) << options;
    EXPECT_EQ(kernel_named(profile, "other").launches(), 8U) << options;
  }
  record_command("--kernel nothing -- ./program phases", 2);
  EXPECT_THAT(outcome_.err, HasSubstr("The program launched: other, ramp"));
}

TEST_F(GpuLaunches, SlowLaunchesAreNamedAndSampledAndStayExact) {
  build();
  options_ = "--engine cupti";
  const Profile profile = record("slow");
  const Kernel& ramp = kernel_named(profile, "ramp");
  EXPECT_THAT(outcome_.err, AllOf(HasSubstr("--skip-kernel '^ramp$'"), HasSubstr("estimate")));
  EXPECT_EQ(ramp.launches(), 200U);
  EXPECT_LT(ramp.measured_launches(), 10U);
  EXPECT_EQ(rounds_of(profile), ramp.measured_launches() * 2048 * 8 * 1000);
}

}  // namespace
}  // namespace lanescope::test
