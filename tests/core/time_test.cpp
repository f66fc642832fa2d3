// Time, stalls and forecasts, on the recorded pairs of tests/data/fixes.
#include <ranges>

#include "core/compare/comparison_words.hpp"
#include "core/compare/gate.hpp"
#include "core/findings/finding_words.hpp"
#include "core/import/importer.hpp"
#include "core/json/writer.hpp"
#include "core/merge/merge.hpp"
#include "core/profile/profile_file.hpp"
#include "core/report/report.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

const Profile& settling() {
  static const Profile profile = load_profile(recorded("fixes-settling.lanescope"));
  return profile;
}

// How the forecasts for a profile's pairs compare with what happened.
struct Score {
  std::vector<double> errors;
  int not_worth_it = 0;
  int judged_rightly = 0;
  int in_range = 0;
  int on_top = 0;  // of those that are worth it
};

Score score_of(const Profile& profile) {
  Score score;
  for (const Kernel& kernel : profile.kernels) {
    if (!kernel.symbol.ends_with("_before")) continue;
    const std::string pair = kernel.symbol.substr(0, kernel.symbol.rfind('_'));
    const double real = KernelTime::of(kernel)->each / KernelTime::of(kernel_named(profile, pair + "_after"))->each;
    const Survey survey(profile, '^' + kernel.symbol + '$');
    const auto finding = std::ranges::find_if(survey.findings(), [&](const Finding& each) {
      return each.gain && each.cause.kind->name == pair.substr(0, pair.find("__"));
    });
    const Gain gain = finding != survey.findings().end() ? *finding->gain : Gain();
    std::printf("%-40s %6.2f, forecast %6.2f (%.2f to %.2f)%s\n", pair.c_str(), real, gain.expected, gain.low,
                gain.high, finding == survey.findings().end() ? ", no finding" : "");
    score.errors.push_back(std::abs(gain.expected / real - 1));
    score.not_worth_it += real < 1.1 ? 1 : 0;
    score.judged_rightly += gain.is_worth_it() == (real >= 1.1) ? 1 : 0;
    score.in_range += gain.low <= real && real <= gain.high ? 1 : 0;
    score.on_top += real >= 1.1 && finding == survey.findings().begin() ? 1 : 0;
  }
  std::ranges::sort(score.errors);
  std::printf("%zu pairs, %d not worth it; median error %.3f, %d judged rightly, %d in range, %d on top\n",
              score.errors.size(), score.not_worth_it, score.errors.at(score.errors.size() / 2), score.judged_rightly,
              score.in_range, score.on_top);
  return score;
}

TEST(Forecasts, AreRightOnBothHalvesOfThePairs) {
  for (const char* name : {"fixes-settling.lanescope", "fixes-held-out.lanescope"}) {
    const Score score = score_of(load_profile(recorded(name)));
    const auto pairs = static_cast<double>(score.errors.size());
    EXPECT_GE(pairs, 12) << name;
    EXPECT_LE(score.errors[score.errors.size() / 2], 0.1) << name;
    EXPECT_GE(score.judged_rightly, 0.9 * pairs) << name;
    EXPECT_GE(score.on_top, 0.85 * (pairs - score.not_worth_it)) << name;
  }
}

TEST(Forecasts, SayWhyAFixWouldGainNothingAndNameTheHotLine) {
  const Survey survey(settling(), "partial_warp__streaming_before");
  const std::string text = summary({survey});
  EXPECT_THAT(text, AllOf(HasSubstr("hot line  wait for memory"), HasSubstr("no gain  partial warps"),
                          HasSubstr("would gain nothing, as the kernel is bound by the bandwidth of memory")));
  EXPECT_THAT(text, Not(HasSubstr("major")));
}

TEST(Forecasts, WarnOfSortingThatWouldScatterAccesses) {
  const Survey survey(settling(), "branch__rare_before");
  EXPECT_THAT(words_for(survey.findings().at(0), survey).remedy, HasSubstr("accesses that are coalesced now scatter"));
}

TEST(Forecasts, RankAllKindsInOneListByTheTimeSaved) {
  const Survey survey(settling());
  const Json report = Json::parse(json_report({survey}));
  std::map<int, double> saved;
  for (const char* list : {"findings", "memory_findings", "launch_findings"}) {
    for (const Json& finding : report[list]) {
      if (finding["importance"] != "negligible") saved[finding["rank"]] = finding["seconds_saved"];
      EXPECT_LE(finding["gain"]["low"], finding["gain"]["expected"]);
      EXPECT_LE(finding["gain"]["expected"], finding["gain"]["high"]);
    }
  }
  EXPECT_GT(saved.size(), 10U);
  EXPECT_TRUE(std::ranges::is_sorted(saved | std::views::values, std::greater()));
  const auto seconds = [](const Json& kernel) { return kernel["seconds"].get<double>(); };
  EXPECT_TRUE(std::ranges::is_sorted(report["kernels"].get<std::vector<Json>>(), std::greater(), seconds));
}

TEST(Time, AStallIsChargedToTheLoadThatItWaitsFor) {
  const Kernel& kernel = kernel_named(settling(), "loop__chasing_before");
  const KernelAnalysis analysis(settling(), kernel);
  const Stall& worst = *std::ranges::max_element(analysis.counts.stalls().all(), {}, &Stall::samples);
  EXPECT_EQ(worst.wait, Wait::memory);
  EXPECT_THAT(kernel.code.sass[worst.source], HasSubstr("LDG"));
  EXPECT_THAT(kernel.code.sass[worst.waiter], Not(HasSubstr("LDG")));
  const Explanation explanation = analysis.explain(topic_named("time"), std::span(&worst.waiter, 1));
  EXPECT_EQ(std::get<std::uint32_t>(explanation.causes.at(0).target), worst.source);
}

TEST(Time, TheSamplesOfLinesAddUpAndAreNullWhereThereAreNone) {
  const Json kernel = Json::parse(json_report({Survey(settling(), "loop__rows_before")}))["kernels"][0];
  std::uint64_t samples = 0;
  for (const Json& line : kernel["lines"]) {
    for (const Json& count : line["stalls"]) samples += count.get<std::uint64_t>();
  }
  EXPECT_GT(samples, 1000U);
  EXPECT_EQ(samples, kernel["samples"]);
  const Json old = Json::parse(json_report({Survey(load_profile(recorded("zoo.lanescope")))}))["kernels"][0];
  EXPECT_TRUE(old["seconds"].is_null() && old["samples"].is_null() && old["lines"][0]["stalls"].is_null());
}

TEST(Time, MergingAddsDurationsAndSamples) {
  Merger merger;
  for (const char* name : {"one", "two"}) merger.add(settling(), name);
  const Profile sum = decode_profile(encode_profile(merger.finish()), "sum");
  const Kernel& one = kernel_named(settling(), "loop__rows_before");
  const Kernel& both = kernel_named(sum, "loop__rows_before");
  EXPECT_DOUBLE_EQ(*seconds_in(both), 2 * *seconds_in(one));
  EXPECT_EQ(Stalls(both).samples(), 2 * Stalls(one).samples());
}

TEST(Time, DecidesAComparisonAndIsHeldAgainstTheForecast) {
  const auto words_on = [](const std::string& pair) {
    const Survey old(settling(), pair + "_before");
    const Survey recent(settling(), pair + "_after");
    const Comparison comparison(old, recent, Both<std::size_t>{only_kernel_of(old), only_kernel_of(recent)});
    return headline_of(comparison.kernels.at(0)) + '\n' + finding_changes(comparison, comparison.kernels[0]).at(0);
  };
  EXPECT_THAT(words_on("loop__arithmetic"), testing::ContainsRegex("better, 2.0 times as fast \\(noise .*as forecast"));
  EXPECT_THAT(words_on("loop__one_wave"), HasSubstr("same, its time within the noise"))
      << "though it runs half as much";
}

TEST(Time, IsCheckedOnlyIfAsked) {
  Profile slower = settling();
  for (Kernel& kernel : slower.kernels) kernel.duration.nanoseconds += kernel.duration.nanoseconds / 2;
  const Survey baseline(settling(), "loop__arithmetic");
  const Survey survey(slower, "loop__arithmetic");
  EXPECT_TRUE(check_against({.baseline = &baseline}, survey, "p").passed);
  EXPECT_TRUE(check_against({.baseline = &baseline, .max_slowdown = 0.6}, survey, "p").passed);
  EXPECT_THAT(check_against({.baseline = &baseline, .max_slowdown = 0.1}, survey, "p").text, HasSubstr("Time: "));
}

TEST(Time, AnImportKeepsTheSamples) {
  const Profile profile = import_profile({recorded("zoo.ncu.csv")});
  const Kernel& kernel = kernel_named(profile, "mandelbrot");
  EXPECT_GT(Stalls(kernel).samples(), 0U);
  EXPECT_THAT(kernel.samples.stalls, Contains(testing::Key("not_selected")));
}

}  // namespace
}  // namespace lanescope::test
