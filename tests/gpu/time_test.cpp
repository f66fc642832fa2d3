// Durations and samples against CUDA events and Nsight Compute. These tests need the GPU to themselves.
#include <numeric>
#include <ranges>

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
