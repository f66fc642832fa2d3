// What is said of the distribution of active threads. These activities are synthetic.
#include <gmock/gmock.h>

#include "core/analysis/distribution.hpp"

namespace lanescope::test {
namespace {

// Of an instruction that ran once with each of these masks.
Distribution distribution_of(const std::vector<std::uint32_t>& masks) {
  Activity activity;
  for (const std::uint32_t mask : masks) {
    ++activity.warps[std::popcount(mask)];
    for (unsigned lane = 0; lane < warp_size; ++lane) activity.lanes[lane] += mask >> lane & 1;
  }
  Kernel kernel;
  kernel.shapes.emplace_back().columns.activity = {{2, 4, activity}};
  EXPECT_FALSE(Distribution::of(kernel, std::array{1U, 5U}));
  return Distribution::of(kernel, std::array{3U}).value();
}

TEST(Distributions, WithTheSameMeanAreToldApart) {
  EXPECT_EQ(distribution_of({0xffff, 0xffff0000}).describe(), "always runs with 16 threads.");
  EXPECT_EQ(distribution_of({1, ~1U}).describe(),
            "runs with 1 thread in 50% of its executions, and with 31 threads in 50%.");
}

TEST(Distributions, NameTheLanesThatAlwaysTakePart) {
  for (const auto& [mask, words] : {std::pair(1U, "lane 0"),
                                    {0xaaaaaaaa, "the odd lanes"},
                                    {0x3ff0, "lanes 4 to 13"},
                                    {0x11111111, "lanes 0, 4, 8 and so on"},
                                    {0x109, "the same 3 lanes"}}) {
    EXPECT_EQ(distribution_of({mask, mask}).describe_fixed_lanes(), words);
    EXPECT_EQ(distribution_of({mask, mask}).pattern(), Pattern::fixed_lanes);
  }
  EXPECT_FALSE(distribution_of({1, 2}).describe_fixed_lanes());
  EXPECT_EQ(distribution_of({1, 2}).lanes().value()[1], 0.5);
}

TEST(Distributions, ShowWhatKindOfLoopItIs) {
  std::vector<std::uint32_t> by_lane;
  std::vector<std::uint32_t> by_data;
  for (unsigned gone = 0; gone < warp_size; ++gone) {
    by_lane.push_back(~0U << gone);
    by_data.push_back(std::rotl(~0U << gone, 7));
  }
  EXPECT_EQ(distribution_of(by_lane).pattern(), Pattern::fixed_lanes);
  EXPECT_EQ(distribution_of(by_data).pattern(), Pattern::even_spread);
  by_data.resize(100, 1 << 6);
  EXPECT_EQ(distribution_of(by_data).pattern(), Pattern::long_tail);
  EXPECT_EQ(distribution_of({~0U}).pattern(), Pattern::none);
}

}  // namespace
}  // namespace lanescope::test
