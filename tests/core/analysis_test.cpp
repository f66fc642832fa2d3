#include "core/analysis/descriptions.hpp"
#include "core/analysis/kernel_filter.hpp"
#include "core/analysis/lines.hpp"
#include "core/analysis/notices.hpp"
#include "core/findings/survey.hpp"
#include "core/model/symbol_names.hpp"
#include "core/profile/profile_file.hpp"
#include "core/support/error.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

Counts counts_on(const std::vector<Line>& lines, std::uint32_t number) {
  const auto line =
      std::ranges::find_if(lines, [&](const Line& each) { return each.place && each.place->line == number; });
  return line == lines.end() ? Counts() : line->counts;
}

std::vector<std::string> all_notices(const std::string& recording) {
  const Profile profile = load_profile(recorded(recording));
  return notices_about(profile, choose_kernels(profile));
}

TEST(Analysis, TotalsAreTheKnownOnes) {
  const std::map<std::string, std::array<std::uint64_t, 3>> known{
      {"uniform", {104, 3328, 3328}},    {"partial_warp", {104, 2496, 2496}},
      {"early_exit", {440, 4288, 4160}}, {"if_else", {1008, 19200, 18496}},
      {"predicated", {128, 4096, 3328}}, {"uneven_loop", {1400, 20992, 20736}},
      {"calls_a", {44, 816, 768}},       {"calls_b", {27, 864, 832}},
      {"inlined", {7825, 96725, 92432}}, {"shared_stride", {19, 608, 608}},
      {"global_stride", {12, 384, 384}}, {"mandelbrot", {1500229, 37981251, 37901519}}};
  for (const auto& [symbol, expected] : known) {
    const auto [warps, threads, working] = expected;
    const Counts total = KernelCounts(kernel_named(zoo(), symbol)).total();
    EXPECT_EQ(total.working(), working) << symbol;
    EXPECT_EQ(total.predicated_off(), threads - working) << symbol;
    EXPECT_EQ(total.inactive(), 32 * warps - threads) << symbol;
  }
}

TEST(Analysis, EveryGroupingSumsToTheKernel) {
  for (const char* recording : {"zoo.lanescope", "zoo-debug.lanescope", "zoo-no-lines.lanescope"}) {
    const Profile profile = load_profile(recorded(recording));
    for (const Kernel& kernel : profile.kernels) {
      const KernelCounts counts(kernel);
      for (const auto& lines : {lines_of(counts, profile, Inlining::written), lines_of(counts, profile, Inlining::own),
                                lines_of(counts, profile, Inlining::callers), lines_in_file(counts, 0),
                                lines_in_file(counts, 0, Inlining::callers)}) {
        std::uint64_t slots = 0;
        std::uint64_t lost = 0;
        for (const Line& line : lines) {
          slots += line.counts.slots();
          lost += line.counts.lost();
        }
        EXPECT_EQ(slots, counts.total().slots()) << recording << ' ' << kernel.symbol;
        EXPECT_EQ(lost, counts.total().lost()) << recording << ' ' << kernel.symbol;
      }
    }
  }
}

TEST(Analysis, ACallSiteHoldsWhatItInlinesFromOtherFiles) {
  const KernelCounts counts(kernel_named(zoo(), "inlined"));
  EXPECT_LT(counts_on(lines_of(counts, zoo(), Inlining::written), 61).share_of(counts.total()), 0.01);
  EXPECT_GT(counts_on(lines_in_file(counts, 0), 61).share_of(counts.total()), 0.99);
}

TEST(Analysis, CodeFromTheToolkitsHeadersCountsForItsCaller) {
  Profile profile = zoo();
  const KernelCounts counts(kernel_named(profile, "inlined"));
  EXPECT_TRUE(counts_on(lines_of(counts, profile, Inlining::own), 8).ran());
  profile.sources[1].path = "/usr/local/cuda/targets/x86_64-linux/include/zoo_util.cuh";
  EXPECT_GT(counts_on(lines_of(counts, profile, Inlining::own), 61).share_of(counts.total()), 0.99);
}

TEST(Analysis, EachCallSiteOfAHelperHasItsOwnCounts) {
  const Profile flow = load_profile(recorded("flow.lanescope"));
  const std::vector<Line> lines = lines_of(KernelCounts(kernel_named(flow, "two_call_sites")), flow, Inlining::callers);
  EXPECT_EQ(counts_on(lines, 180).inactive(), 0U);
  EXPECT_LT(counts_on(lines, 181).warp_execution_efficiency(), 0.55);
  EXPECT_FALSE(counts_on(lines, 176).ran());
}

TEST(Analysis, AJumpNotTakenIsNoWaste) {
  const Counts jumps_only = KernelCounts(kernel_named(zoo(), "calls_b")).total();
  EXPECT_EQ(jumps_only.predicated_off(), 32U);
  EXPECT_EQ(jumps_only.lost(), 0U);
  EXPECT_EQ(KernelCounts(kernel_named(zoo(), "predicated")).total().lost(), 4096U - 3328U);
}

TEST(Analysis, ShapesAreSummed) {
  Kernel kernel = kernel_named(zoo(), "partial_warp");
  kernel.shapes.push_back(kernel_named(zoo(), "uniform").shapes[0]);
  EXPECT_EQ(KernelCounts(kernel).total().working(), 2496U + 3328U);
  EXPECT_EQ(describe_blocks(kernel), "blocks of 48, 64");

  const Profile both{.kernels = {kernel}};
  EXPECT_EQ(KernelCounts(with_only_block(both, "48").kernels.at(0)).total().working(), 2496U);
  EXPECT_EQ(with_only_block(zoo(), "16x16").kernels.at(0).symbol, "mandelbrot");
  EXPECT_THAT([&] { with_only_block(both, "7"); }, ThrowsMessage<Error>(HasSubstr("has: 48, 64")));
}

TEST(Analysis, ARankingWeightsSamplesAndSaysSo) {
  Profile profile = zoo();
  Kernel& sampled = profile.kernels[index_of_kernel(profile, "uneven_loop")];
  sampled.extrapolated = sampled.shapes[0].columns;
  for (Column& column : sampled.extrapolated.values) {
    for (std::uint64_t& count : column) count *= 10'000;
  }
  profile = decode_profile(encode_profile(profile), "sampled");
  const std::vector<std::size_t> ranking = Survey(profile).kernels();
  EXPECT_EQ(profile.kernels[ranking[0]].symbol, "uneven_loop");
  EXPECT_EQ(KernelCounts(profile.kernels[ranking[0]]).total().working(), 20736U);
  EXPECT_THAT(notices_about(profile, ranking), ElementsAre(HasSubstr("ranking is an estimate")));
}

TEST(Analysis, NoticesGiveCauseAndRemedy) {
  EXPECT_THAT(all_notices("zoo.lanescope"), IsEmpty());
  EXPECT_THAT(all_notices("zoo-no-lines.lanescope"), ElementsAre(HasSubstr("add -lineinfo")));
  EXPECT_THAT(all_notices("zoo-debug.lanescope"), ElementsAre(HasSubstr("Built with -G")));
  EXPECT_THAT(all_notices("zoo-fault.lanescope"),
              ElementsAre(HasSubstr("partial"), HasSubstr("The cost of fault is not known"),
                          HasSubstr("Not measured: 1 launch of fault")));
}

TEST(Analysis, APrintedNameSelectsItsKernel) {
  const Profile profile{.kernels = {{"_Z5scaleIdLi4EEvPT_"}, {"_Z5applyIZ4mainEUliE0_EvT_"}, {"_Z5scaleIfLi4EEvPT_"}}};
  for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
    for (const std::string& name : {demangled(profile.kernels[i].symbol), short_name(profile.kernels[i].symbol)})
      EXPECT_THAT(choose_kernels(profile, name), ElementsAre(i)) << name;
  }
}

TEST(Analysis, AFilterThatMatchesNothingListsTheKernels) {
  EXPECT_EQ(choose_kernels(zoo(), "calls_[ab]").size(), 2U);
  EXPECT_THAT([] { choose_kernels(zoo(), "nothing"); }, ThrowsMessage<Error>(HasSubstr("early_exit, global_stride")));
  EXPECT_THAT([] { choose_kernels(zoo(), "f("); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not a regular expression")));
}

}  // namespace
}  // namespace lanescope::test
