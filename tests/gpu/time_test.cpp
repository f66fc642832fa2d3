// Durations and samples against CUDA events and Nsight Compute. These tests need the GPU to themselves.
#include <ranges>

#include "core/analysis/lines.hpp"
#include "core/import/importer.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace lanescope::test {
namespace {

class GpuTime : public Gpu {
 protected:
  static double microseconds_of(const Kernel& kernel) {
    return Counts::ratio(kernel.duration.nanoseconds, kernel.duration.launches) / 1000;
  }
};

TEST_F(GpuTime, DurationsAreThoseOfCudaEvents) {
  compile("tests/data/fixes/settling.cu");
  std::istringstream alone(shell("./program timed").out);
  const Profile profile = record("");
  int compared = 0;
  std::array<double, 2> times{};
  for (std::string name; alone >> name >> times[0] >> times[1];) {
    for (const auto [suffix, expected] : std::views::zip(std::array{"_before", "_after"}, times)) {
      const Kernel& kernel = kernel_named(profile, name + suffix);
      EXPECT_FALSE(kernel.duration.is_estimate) << kernel.symbol;
      // The program's events are around several launches, so they share the few microseconds that events take.
      EXPECT_NEAR(microseconds_of(kernel), expected, 0.05 * expected + 4) << kernel.symbol;
      EXPECT_FALSE(kernel.samples.stalls.empty()) << kernel.symbol;
      ++compared;
    }
  }
  EXPECT_GE(compared, 48);
}

TEST_F(GpuTime, TheSharesOfLinesAreThoseOfNsightCompute) {
  if (shell("command -v ncu").status != 0) GTEST_SKIP() << "This test needs ncu.";
  compile("tests/data/fixes/held_out.cu");
  const Profile ours = record("");
  ASSERT_EQ(shell("ncu --clock-control none --cache-control none --section SourceCounters --section SpeedOfLight "
                  "--kernel-id '::regex:(neighbours|blend|conflict__product|chains)_before:3' -o peer ./program")
                .status,
            0);
  const Profile peer = import_profile({"peer.ncu-rep"});
  ASSERT_EQ(peer.kernels.size(), 4U);
  for (const Kernel& kernel : peer.kernels) {
    std::map<std::uint32_t, double> difference;
    for (const auto& [profile, sign] : {std::pair(&ours, 1), {&peer, -1}}) {
      const KernelCounts counts(kernel_named(*profile, kernel.symbol));
      for (const Line& line : lines_of(counts, *profile, Inlining::written))
        difference[line.place.value_or(Place()).line] +=
            sign * Counts::ratio(line.counts.samples(), counts.total().samples());
    }
    const double worst = std::ranges::max(difference | std::views::values |
                                          std::views::transform([](double each) { return std::abs(each); }));
    // A grid that leaves most of the GPU idle gets so few samples that three standard errors are more than 3 points.
    const auto samples = static_cast<double>(KernelCounts(kernel_named(ours, kernel.symbol)).total().samples());
    std::printf("%s: %.1f points, from %.0f samples\n", kernel.symbol.c_str(), 100 * worst, samples);
    EXPECT_LE(worst, std::max(0.03, 1.5 / std::sqrt(samples))) << kernel.symbol;
    EXPECT_THAT(kernel.duration.busy_nanoseconds, Contains(testing::Key(unit::multiprocessors)));
    EXPECT_NEAR(microseconds_of(kernel_named(ours, kernel.symbol)), microseconds_of(kernel),
                0.1 * microseconds_of(kernel));
  }
}

TEST_F(GpuTime, SeveralRecordingsCanShareAGpu) {
  compile(zoo_source);
  const Outcome outcome = shell("seq 6 | xargs -P 6 -I N lanescope record -o N.lanescope -- ./program heavy 100");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("another process or context"), Not(HasSubstr("partial"))));
}

TEST_F(GpuTime, AKernelThatIsLaunchedOnceGetsAnEstimate) {
  compile(zoo_source);
  const Profile once = record("heavy 1");
  const Profile often = record("heavy 5");
  const Kernel& kernel = kernel_named(once, "mandelbrot");
  const double real = microseconds_of(kernel_named(often, "mandelbrot"));
  EXPECT_TRUE(kernel.duration.is_estimate && !kernel.duration.is_upper_bound && kernel.has_samples_of_copies);
  EXPECT_NEAR(microseconds_of(kernel), real, 0.4 * real);
  EXPECT_EQ(record_command("--engine cupti -- ./program heavy 1").kernels.at(0).duration, Duration());
}

TEST_F(GpuTime, ALaunchThatWaitsForItsOwnStreamIsNotHeldUp) {
  compile(zoo_source);
  EXPECT_EQ(record_command("-- env CUDA_LAUNCH_BLOCKING=1 ./program once").kernels.size(), 12U);
  compile("tests/gpu/programs/traps.cu");
  EXPECT_LT(microseconds_of(kernel_named(record("large_stack"), "deep")), 1000);
}

}  // namespace
}  // namespace lanescope::test
