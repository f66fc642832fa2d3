// Which launches are timed, and what is made of their durations. The times are synthetic.
#include <gmock/gmock.h>

#include "cupti_collector/choosing/timekeeper.hpp"
#include "cupti_collector/saving/durations.hpp"

namespace lanescope::test {
namespace {

using collector::Durations;
using collector::Seconds;
using collector::Timekeeper;

constexpr int size_class = 20;

// The numbers of those that are timed instead of counted. `describe` gives each its arguments and its duration.
std::vector<int> timed_among(int launches, const std::function<std::pair<std::size_t, double>(int)>& describe) {
  const auto batch = std::make_shared<collector::Batch>();
  batch->launches = {{std::make_shared<collector::LoadedKernel>(), {1, 1, 1}, {32, 1, 1}}};
  std::vector<int> timed;
  for (int number = 1; number <= launches; ++number) {
    const auto [arguments, milliseconds] = describe(number);
    batch->fingerprint = arguments;
    if (Timekeeper::takes_from_counting(*batch)) {
      timed.push_back(number);
    } else {
      Timekeeper::note_counted(*batch);
      Timekeeper::learn({batch, Seconds(milliseconds / 1000)});
    }
  }
  return timed;
}

TEST(Timekeeping, OnlyRepeatsAreTimedUntilThereAreManyLaunches) {
  EXPECT_THAT(timed_among(100, [](int) { return std::pair(7, 1.0); }), testing::ElementsAre(2, 5, 17, 65));
  EXPECT_THAT(timed_among(10, [](int number) { return std::pair(1 + number % 2, 1.0); }), testing::ElementsAre(3, 9));
  EXPECT_THAT(timed_among(20, [](int number) { return std::pair(number, 1.0); }), testing::ElementsAre(17));
  EXPECT_THAT(timed_among(10, [](int number) { return std::pair(7, number * number); }), testing::ElementsAre(2));
}

Duration estimate_from(const std::vector<double>& plain, const std::vector<double>& copies, std::uint64_t launches,
                       std::optional<double> own_share) {
  Durations durations;
  for (const double milliseconds : plain) durations.add(size_class, Seconds(milliseconds / 1000), false);
  for (const double milliseconds : copies) durations.add(size_class, Seconds(milliseconds / 1000), true);
  return durations.estimate({{size_class, launches}}, own_share);
}

TEST(Timekeeping, UnpatchedLaunchesStandForThoseLikeThem) {
  const Duration duration = estimate_from({1.0, 1.2}, {3.5, 3, 3}, 100, 0.5);
  EXPECT_EQ(duration,
            (Duration{.launches = 100, .nanoseconds = 110'000'000, .noise = 10'000'000, .timed_launches = 2}));
}

TEST(Timekeeping, ACountedLaunchGivesOnlyAnEstimateOrABound) {
  const Duration estimate = estimate_from({}, {4}, 1, 0.25);
  EXPECT_NEAR(estimate.nanoseconds, 1e6, 5e3);
  EXPECT_TRUE(estimate.is_estimate && !estimate.is_upper_bound);
  EXPECT_TRUE(estimate_from({}, {4}, 1, std::nullopt).is_upper_bound);
  EXPECT_EQ(estimate_from({}, {}, 1, std::nullopt), Duration());
}

TEST(Timekeeping, AShortUnpatchedLaunchDoesNotStandForLongOnes) {
  const Duration duration = estimate_from({0.01}, {0.02, 2, 20, 2}, 5, 0.5);
  EXPECT_NEAR(duration.nanoseconds, 12.02e6, 0.05e6);
  EXPECT_TRUE(duration.is_estimate);
}

}  // namespace
}  // namespace lanescope::test
