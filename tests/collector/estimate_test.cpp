// How well a sample stands for all launches, on seeded mixes of synthetic launches.
#include <random>

#include "tests/collector/simulated_program.hpp"

namespace lanescope::test {
namespace {

constexpr int launches_in_mix = 6000;

struct Step {
  std::uint32_t blocks;
  double work;  // of each thread
};
using Mix = Step (*)(double progress, int number, std::mt19937& random);

double idle_slots_in(const CountsByFunction& counts) {
  const auto own = counts.find("k");
  return own == counts.end() ? 0 : static_cast<double>(warp_size * own->second[Metric::warp_instructions].at(1));
}

void expect_a_close_estimate(Mix mix) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    std::mt19937 random(seed);
    SimulatedProgram program;
    const KernelPointer kernel = program.load("k");
    double truth = 0;
    for (int i = 0; i < launches_in_mix; ++i) {
      const auto [blocks, work] = mix((i + 1.0) / launches_in_mix, i + static_cast<int>(seed), random);
      program.gpu.idle_slots_per_thread = static_cast<std::uint64_t>(work);
      truth += 128.0 * blocks * static_cast<double>(program.gpu.idle_slots_per_thread);
      program.launch(kernel, 128, Seconds(2e-6 + 2e-11 * blocks * work), blocks);
      program.gpu.clock += Seconds(0.001 * seed);  // the host's own work
    }
    EXPECT_LT(program.exit(), launches_in_mix / 2);
    const KernelSums sums = program.kernels().at(0);
    const double error = idle_slots_in(sums.shapes.at(0).functions) + idle_slots_in(sums.extrapolated) - truth;
    EXPECT_LT(std::abs(error), 0.05 * truth) << "seed " << seed;
    EXPECT_LT(std::abs(error), 3.0 * static_cast<double>(sums.uncertainty.value()) + 0.01 * truth) << "seed " << seed;
  }
}

// Launches of one size differ a little. Where there is time for only one sample of a size, its error stays.
double around(double mean, std::mt19937& random) { return mean * std::uniform_real_distribution(0.95, 1.05)(random); }

TEST(Estimate, HoldsForTwoSizesInTurn) {
  expect_a_close_estimate([](double /*progress*/, int number, std::mt19937& random) {
    return number % 2 == 0 ? Step{4, around(1000, random)} : Step{100'000, around(100, random)};
  });
}

TEST(Estimate, HoldsForAShrinkingGrid) {
  expect_a_close_estimate([](double progress, int /*number*/, std::mt19937& random) {
    return Step{1 + static_cast<std::uint32_t>(20'000 * std::pow(1 - progress, 2)), around(100, random)};
  });
}

TEST(Estimate, HoldsForAGrowingFrontier) {
  expect_a_close_estimate([](double progress, int /*number*/, std::mt19937& random) {
    return Step{static_cast<std::uint32_t>(around(std::pow(50'000, progress), random)) + 1, around(100, random)};
  });
}

TEST(Estimate, HoldsForWorkThatGrowsInOneGrid) {
  expect_a_close_estimate([](double progress, int /*number*/, std::mt19937& random) {
    return Step{2000, around(50 + 950 * progress, random)};
  });
}

TEST(Estimate, FromOneSampleIsWhollyUncertain) {
  SimulatedProgram program;
  const KernelPointer kernel = program.load("k");
  program.gpu.idle_slots_per_thread = 10;
  for (int i = 0; i < 5; ++i) program.launch(kernel, 32, Seconds(0.05));
  EXPECT_EQ(program.exit(), 1U);
  EXPECT_EQ(program.kernels().at(0).uncertainty, 4 * 32 * 10U);
}

}  // namespace
}  // namespace lanescope::test
