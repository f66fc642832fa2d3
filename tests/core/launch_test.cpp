#include "core/profile/profile_file.hpp"
#include "core/record/second_run.hpp"
#include "core/record/spool_reader.hpp"
#include "core/report/report.hpp"
#include "core/topics/launch/launch_report.hpp"
#include "core/topics/launch/launch_words.hpp"
#include "core/topics/launch/topic.hpp"
#include "core/topics/threads/topic.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

TEST(Budgets, AddUpForEveryRecordedKernel) {
  for (const Profile& profile :
       {example("spmv"), example("reduction"), example("polynomial"), load_profile(recorded("memory.lanescope"))}) {
    for (const Kernel& kernel : profile.kernels) {
      const KernelCounts counts(kernel);
      const Budget budget = budget_of(counts);
      EXPECT_NEAR(budget.issued(), per_launch(kernel, counter::issued).value(), 1) << kernel.symbol;
      EXPECT_NEAR(budget.against_first_run, 1, 0.001) << kernel.symbol;
      EXPECT_NEAR(budget.inactive + budget.predicated_off,
                  budget.executed() * counts.total().share_of_slots(counts.total().lost()), 1);
    }
  }
}

TEST(Budgets, NeedNoCountersForWhatWasExecutedAndCountAJumpNotTakenAsWork) {
  const Budget partial = budget_of(KernelCounts(kernel_named(zoo(), "partial_warp")));
  EXPECT_EQ(std::tuple(partial.least, partial.inactive, partial.predicated_off), std::tuple(78, 26, 0));
  EXPECT_FALSE(partial.reissues);
  const KernelCounts calls(kernel_named(zoo(), "calls_b"));
  EXPECT_EQ(budget_of(calls).least, 27U);
  EXPECT_TRUE(budget_json(calls).at("issued").is_null());
  EXPECT_THAT(budget_remarks(calls).back(), HasSubstr("record --counters"));
}

TEST(Launches, ConstantMissesAreReplayedButBankConflictsAreNot) {
  const Profile polynomial = example("polynomial");
  const Finding finding = Survey(polynomial).findings().at(0);
  EXPECT_EQ(finding.cause.kind, &launch::kind::replay);
  EXPECT_GT(budget_of(KernelCounts(polynomial.kernels[finding.kernel])).reissues->after_constant_misses, 1'000'000U);
  const Profile transpose = example("transpose");
  for (const Kernel& kernel : transpose.kernels) EXPECT_LT(budget_of(KernelCounts(kernel)).replayed_share(), 0.02);
}

TEST(Launches, OccupancyNamesItsLimitItsWavesAndWhatWouldHelp) {
  const Profile blur = example("blur");
  const Survey survey(blur);
  ASSERT_EQ(survey.findings().at(0).cause.kind, &launch::kind::low_occupancy);
  const Kernel& kernel = blur.kernels[survey.findings()[0].kernel];
  const Residency residency = residency_of(kernel.shapes[0].shape, blur.devices[0]).value();
  EXPECT_EQ(describe_occupancy(residency), "25% occupancy, limited by shared memory");
  EXPECT_THAT(occupancy_remarks(residency, kernel.resources),
              testing::IsSupersetOf({"The GPU's 132 SMs hold 528 blocks, 2,112 warps, 67,584 threads.",
                                     "A grid of 16,384 blocks makes 31.03 waves; the last is 3% full."}));
  const auto [sizes, registers, shared] = what_ifs(residency, kernel.resources);
  EXPECT_EQ(shared.nearest_gain(residency.warps()).value().warps, 20);
  EXPECT_FALSE(registers.nearest_gain(residency.warps()));
}

TEST(Launches, FindingsCanBeRankedByTime) {
  Profile profile = zoo();
  for (Kernel& kernel : profile.kernels)
    kernel.shapes[0].shape.counters = {{counter::launches, 1}, {counter::nanoseconds, 1000}};
  const std::vector<Finding> by_loss = Survey(profile).findings(threads::topic());
  ASSERT_NE(by_loss.front().kernel, by_loss.back().kernel);
  profile.kernels[by_loss.back().kernel].shapes[0].shape.counters[counter::nanoseconds] *= 1000;
  EXPECT_EQ((ReportRequest{.survey = Survey(profile), .ranks_by_time = true}.ranked(&threads::topic()).front()->kernel),
            by_loss.back().kernel);
}

TEST(SecondRun, ItsCountersJoinTheFirstAndItsDifferencesAreNamed) {
  spool::Checkpoint first = read_spool(recorded("spool")).sum;
  spool::Checkpoint second = first;
  for (KernelSums& kernel : second.kernels) {
    kernel.shapes[0].shape.counters = {{counter::launches, 1}, {counter::issued, 7}};
    if (kernel.symbol == "uniform") ++kernel.shapes[0].shape.launches;
    if (kernel.symbol == "if_else") kernel.shapes[0].shape.counters.clear(), kernel.unmeasured["in a graph"] = 1;
  }
  std::erase_if(second.kernels, [](const KernelSums& kernel) { return kernel.symbol == "inlined"; });
  add_second_run(first, second);
  EXPECT_EQ(first.kernels.back().shapes[0].shape.counters.at(counter::issued), 7U);
  EXPECT_THAT(first.problems, ElementsAre(HasSubstr("in the launches of inlined, uniform."),
                                          "No hardware counters for if_else (in a graph)."));
}

TEST(SecondRun, MayLaunchAKernelInOtherBlocks) {
  spool::Checkpoint first = read_spool(recorded("spool")).sum;
  first.kernels.resize(1);
  spool::Checkpoint second = first;
  second.kernels[0].shapes[0].shape.block = {7, 1, 1};
  second.kernels[0].shapes[0].shape.counters = {{counter::launches, 1}};
  second.kernels[0].unmeasured["counters only"] = 1;
  add_second_run(first, second);
  EXPECT_THAT(first.problems, testing::Contains(HasSubstr("(the second run had other block shapes)")));
}

TEST(SecondRun, ACounterThatSomeLaunchesLackIsDropped) {
  Counters sum;
  add_counters(sum, {{"launches", 1}, {"a", 5}});
  add_counters(sum, {});
  add_counters(sum, {{"launches", 1}, {"b", 5}});
  EXPECT_EQ(sum, (Counters{{"launches", 2}}));
}

}  // namespace
}  // namespace lanescope::test
