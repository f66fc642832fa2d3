// The expected values are CUPTI 13.0's counts on an H200, for accesses of tests/data/accesses.cu.
#include <gmock/gmock.h>

#include <ranges>

#include "core/support/text.hpp"
#include "cupti_collector/sources/block_counters/access_costs.hpp"

namespace lanescope::test {
namespace {

using collector::Access;

// `elements` has the array index of each lane, or - if it takes no part.
collector::Costs costs_of(const Access& access, std::string_view elements) {
  collector::Row row{};
  for (const auto [lane, element] : std::views::enumerate(split(elements, ' '))) {
    if (element != "-") row.at(lane) = std::stoi(std::string(element)) * access.bytes | 1;
  }
  collector::Costs costs;
  add_costs(costs, access, row, row);
  return costs;
}

TEST(AccessCosts, WideLoadsJoinTheirHalvesOnlyInPairsAndWithoutAConflict) {
  const auto wavefronts = [](unsigned bytes, std::string_view elements) {
    return costs_of({Access::Space::shared, Access::Kind::load, bytes}, elements)[Metric::shared_wavefronts];
  };
  EXPECT_EQ(wavefronts(8, "0 2 - - - - - - 16 - - - - - 24 26 - - - - 40 - - - - - - - - - - 58"), 3U);
  EXPECT_EQ(wavefronts(8, "3 3 6 6 9 9 18 18 17 17 10 10 15 15 19 19 26 26 10 10 27 27 1 1 31 31 25 25 22 22 31 31"),
            4U);
  EXPECT_EQ(wavefronts(16, "12 12 7 7 15 15 0 0 0 0 10 10 8 8 10 10 13 13 15 15"), 5U);
  EXPECT_EQ(wavefronts(16, "0 - 0 - - 64 64 - - - - - 64 64 - 64 - - - 0 64 - - 64 0 - 0 - - 64 64"), 7U);
}

TEST(AccessCosts, TheIdealIsThatOfTheThreadsButNoMoreThanItTakes) {
  const auto ideal_sectors = [](unsigned bytes, std::string_view elements) {
    return costs_of({.bytes = bytes}, elements)[Metric::global_sectors_ideal];
  };
  EXPECT_EQ(ideal_sectors(4, "2 2 1 0 1 2 2 2 1 1 2 0 1 2 2 1 0 0 0 0 1 3 0 3 1 3 3 0 3 1 3 2"), 1U);
  EXPECT_EQ(ideal_sectors(8, "0 0 0 0 0 0 0 0 2 2 2 2 2 2 2 2 4 4 4 4 4 4 4 4 6 6 6 6 6 6 6 6"), 2U);
  const Access store{Access::Space::shared, Access::Kind::store, 16};
  EXPECT_EQ(costs_of(store, "- - - - - - - - 40 45 - 55 60 - 70 - - 85 - 95 100 105 110 - - - 130 135 140 - 150")
                [Metric::shared_wavefronts_ideal],
            2U);
}

TEST(AccessCosts, ACopyPastTheCacheCountsEachAddressOnce) {
  const char* elements = "0 - 0 - - 64 64 - - - - - 64 64 - 64 - - - 0 64 - - 64 0 - 0 - - 64 64";
  const collector::Costs source = costs_of({Access::Space::global, Access::Kind::direct_copy, 16}, elements);
  const collector::Costs target = costs_of({Access::Space::shared, Access::Kind::direct_copy, 16}, elements);
  EXPECT_THAT(
      (std::array{source[Metric::global_sectors], source[Metric::global_sectors_ideal], source[Metric::global_tags],
                  target[Metric::shared_wavefronts], target[Metric::shared_wavefronts_ideal]}),
      testing::ElementsAre(2, 1, 2, 2, 1));
}

}  // namespace
}  // namespace lanescope::test
