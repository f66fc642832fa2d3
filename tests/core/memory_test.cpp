// The kernels of tests/data/memory.cu, as they were recorded and on a real GPU.

#include <format>
#include <numeric>

#include "core/report/report.hpp"
#include "core/topics/global/topic.hpp"
#include "core/topics/launch/budget.hpp"
#include "core/topics/shared/topic.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace lanescope::test {
namespace {

// Of the kernel whose name holds `pattern`.
struct LineOf {
  LineOf(const Profile& profile, const std::string& pattern, std::uint32_t number)
      : analysis(profile, profile.kernels[Survey(profile, pattern).kernels().at(0)]) {
    for (Line& each : lines_of(analysis.counts, profile, Inlining::own)) {
      if (each.place && each.place->line == number) line = std::move(each);
    }
  }

  [[nodiscard]] Explanation explained(const Topic& topic) const { return analysis.explain(topic, line.instructions); }

  KernelAnalysis analysis;
  Line line;
};

void expect_strides_as_arithmetic_gives(const Profile& profile) {
  const bool was_replayed = std::ranges::none_of(
      profile.run.problems, [](const std::string& problem) { return problem.contains("This CUPTI gives no"); });
  for (std::uint64_t n = 1; n <= 32; ++n) {
    const LineOf global(profile, std::format("global_copy<{}>", n), 17);
    EXPECT_EQ(global::topic().whole(global.line.counts), 2 * std::min<std::uint64_t>(32, 4 * n)) << n;
    EXPECT_EQ(global.line.counts.sum(Metric::global_sectors_ideal), 8U) << n;
    EXPECT_EQ(shared::topic().whole(global.line.counts), 0U) << n;
    // L1 has banks too, and its counter finds conflicts where there is no shared memory.
    const auto conflicts = per_launch(global.analysis.counts.kernel(), counter::global_bank_conflicts);
    ASSERT_EQ(conflicts.has_value(), was_replayed) << n;
    EXPECT_EQ(conflicts > 0, was_replayed && n % 2 == 0) << n;

    const LineOf shared(profile, std::format("shared_copy<{}>", n), 26);
    EXPECT_EQ(shared::topic().lost(shared.line.counts), 2 * (std::gcd(n, 32) - 1)) << n;
    EXPECT_EQ(per_launch(shared.analysis.counts.kernel(), counter::shared_bank_conflicts),
              shared::topic().lost(shared.line.counts))
        << n;
  }
}

void expect_accesses_to_be_judged_against_their_ideal(const Profile& profile) {
  const LineOf update(profile, "cache_update", 10);
  EXPECT_EQ(update.explained(shared::topic()).headline, "2-way bank conflict");
  EXPECT_THAT(update.explained(shared::topic()).details(),
              HasSubstr("Loads take 2 wavefronts where 1 would do. Stores take 2 wavefronts where 1 would do."));
  EXPECT_EQ(update.explained(global::topic()).details(), "Loads take 4 sectors, the fewest that would do.");
  EXPECT_EQ(LineOf(profile, "global_copy<2>", 17).explained(global::topic()).headline,
            "Uses half of the bytes it fetches");
  EXPECT_EQ(LineOf(profile, "misaligned", 53).explained(global::topic()).headline, "Uses 80% of the bytes it fetches");
  EXPECT_EQ(LineOf(profile, "tile_column<32>", 36).explained(shared::topic()).headline, "32-way bank conflict");
  const Survey ideal(profile, "tile_column<33>|^wide|broadcast|one_counter");
  EXPECT_THAT(ideal.findings(shared::topic()), IsEmpty());
  EXPECT_THAT(ideal.findings(global::topic()), IsEmpty());
  EXPECT_EQ(Survey(profile, "local_array").findings().at(0).cause.kind, &global::kind::local_memory);
}

TEST(Memory, StridesCostWhatArithmeticGives) {
  expect_strides_as_arithmetic_gives(load_profile(recorded("memory.lanescope")));
}

TEST(Memory, WideAccessesAndBroadcastsAreNoConflicts) {
  expect_accesses_to_be_judged_against_their_ideal(load_profile(recorded("memory.lanescope")));
}

TEST_F(Gpu, MemoryCountsAreWhatArithmeticGives) {
  compile("tests/data/memory.cu");
  const Profile profile = record_command("--counters -- ./program");
  expect_strides_as_arithmetic_gives(profile);
  expect_accesses_to_be_judged_against_their_ideal(profile);
}

TEST(Memory, FindingsAreRankedWithinTheirUnitAndReported) {
  const Survey survey(zoo(), "stride");
  EXPECT_EQ(survey.findings(shared::topic()).size(), 2U);
  EXPECT_EQ(survey.findings(global::topic()).at(0).share_of_lost, 1);
  EXPECT_THAT(text_report({survey}),
              AllOf(HasSubstr("50%  2-way bank conflict: zoo.cu:65 in shared_stride"),
                    HasSubstr("zoo.cu:70: uses half of the bytes it fetches: 16 sectors where 8 would do")));
  EXPECT_THAT(json_report({survey}), AllOf(HasSubstr(R"("findings":[],"memory_findings":[{"kind":"bank_conflict")"),
                                           HasSubstr(R"("shared_wavefronts_excess":2)")));
  EXPECT_EQ(Survey(zoo()).findings(shared::topic()).at(0).importance, Importance::negligible);
}

TEST(Memory, AnAccessWithoutAnIdealHasNoExcess) {
  Kernel kernel = kernel_named(zoo(), "shared_stride");
  ASSERT_GT(shared::topic().lost(KernelCounts(kernel).total()), 0U);
  std::ranges::fill(kernel.shapes[0].columns[Metric::shared_wavefronts_ideal], 0);
  EXPECT_EQ(shared::topic().lost(KernelCounts(kernel).total()), 0U);
}

TEST(Memory, WhatWasNotMeasuredIsNotCalledClean) {
  Profile profile = zoo();
  for (Kernel& kernel : profile.kernels) kernel.shapes[0].columns[Metric::shared_wavefronts_ideal].clear();
  EXPECT_EQ(LineOf(profile, "shared_stride", 65).explained(shared::topic()).headline, "Not measured");
  EXPECT_THAT(text_report({Survey(profile, "shared_stride")}), HasSubstr("Shared memory: wavefronts not measured"));
}

}  // namespace
}  // namespace lanescope::test
