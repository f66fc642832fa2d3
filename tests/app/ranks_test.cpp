// Many processes: names, launchers and merging.
#include "core/analysis/descriptions.hpp"
#include "core/machine_code/cubin.hpp"
#include "core/merge/merge.hpp"
#include "core/profile/limits.hpp"
#include "core/profile/profile_file.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Ranks : public Workspace {
 protected:
  Ranks() { fake_the_gpu(); }

  [[nodiscard]] std::string files_after(const std::string& command) const {
    return shell("rm -f *.lanescope; " + command + " 2>/dev/null; ls *.lanescope").out;
  }
};

TEST_F(Ranks, NamesTakeProcessHostAndVariables) {
  EXPECT_EQ(files_after("JOB=7 lanescope record -o '%q{JOB}-%h-5%%-%x.lanescope' -- ./replay"),
            shell("echo 7-$(uname -n)-5%-%x.lanescope").out);
  EXPECT_THAT(files_after("lanescope record -o %p.lanescope -- ./replay"), testing::MatchesRegex("[0-9]+.lanescope\n"));
  EXPECT_THAT(shell("lanescope record -o '%q{UNSET}' -- ./replay").err, HasSubstr("UNSET is not set"));
}

TEST_F(Ranks, NeverOverwriteEachOtherByDefault) {
  EXPECT_EQ(files_after("RANK=1 WORLD_SIZE=2 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 lanescope record -- ./replay"),
            "replay.rank1.lanescope\n");
  EXPECT_EQ(files_after("SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4 lanescope record -o a.lanescope -- ./replay"),
            "a.rank3.lanescope\n");
  EXPECT_EQ(files_after("PALS_RANKID=5 lanescope record -- ./replay"), "replay.rank5.lanescope\n");
  EXPECT_EQ(files_after("PMIX_RANK=0 lanescope record -- ./replay"), "replay.rank0.lanescope\n");
  EXPECT_EQ(files_after("PMIX_RANK=0 OMPI_COMM_WORLD_SIZE=1 lanescope record -- ./replay"), "replay.lanescope\n");
  EXPECT_EQ(files_after("SLURM_PROCID=0 SLURM_NTASKS=4 lanescope record -- ./replay"), "replay.lanescope\n");
}

TEST_F(Ranks, MpirunWorksOutsideAndInside) {
  if (shell("command -v orterun || command -v prterun").status != 0) GTEST_SKIP() << "This test needs Open MPI.";
  for (const char* variable : {"OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"}) set_variable(variable, "1");
  EXPECT_EQ(files_after("mpirun --oversubscribe -n 2 lanescope record -- ./replay"),
            "replay.rank0.lanescope\nreplay.rank1.lanescope\n");
  ASSERT_EQ(shell("lanescope merge replay.rank*.lanescope -o all.lanescope").status, 0);
  ASSERT_EQ(shell("lanescope record -- mpirun --oversubscribe -n 2 ./replay").status, 0);
  EXPECT_EQ(load_profile("all.lanescope").kernels.at(0).shapes, load_profile("mpirun.lanescope").kernels.at(0).shapes);
  EXPECT_EQ(load_profile("all.lanescope").kernels.at(0).launches(), 2U);
  EXPECT_THAT(shell("lanescope merge *.lanescope -o all.lanescope").err, HasSubstr("would count twice"));
}

TEST(Merging, SumsCountsKeepsBuildsApartAndShowsTheSpread) {
  Profile busy = zoo();
  ShapeCounts& counts = busy.kernels[index_of_kernel(busy, "if_else")].shapes[0];
  add_columns(counts.columns, Columns(counts.columns));
  busy.notes = {{3, 0, 30, 30, "mine"}};
  Merger merger;
  merger.add(load_profile(recorded("zoo-debug.lanescope")), "debug");
  merger.add(zoo(), "a");
  merger.add(busy, "b");
  Profile faulted = load_profile(recorded("zoo-fault.lanescope"));
  faulted.devices = zoo().devices;  // they may have been recorded on different GPUs
  merger.add(faulted, "c");
  const Profile sum = merger.finish();
  EXPECT_EQ(sum.kernels.size(), 25U);
  EXPECT_TRUE(sum.run.partial);
  EXPECT_EQ(sum.kernels.at(sum.notes.at(0).kernel).symbol, zoo().kernels[3].symbol);
  const KernelCounts if_else(sum.kernels.at(12 + index_of_kernel(zoo(), "if_else")));
  EXPECT_EQ(if_else.total().warp_instructions(), 3 * 1008U);
  EXPECT_EQ(describe_spread(if_else),
            "Across 2 processes: warp instructions 1,008 (a) to 2,016 (b), at most 1.33 times the mean; warp execution "
            "efficiency 59.5% in each");
  EXPECT_EQ(decode_profile(encode_profile(sum), "sum"), sum);
}

TEST_F(Ranks, ProfilesWhoseCubinsWereHashedDifferentlyMergeAndCompare) {
  fs::copy_file(in_project("tests/data/format-1.lanescope"), "old.lanescope");
  Profile rehashed = load_profile("old.lanescope");
  for (Kernel& kernel : rehashed.kernels) kernel.cubin = cubin_id(read_file(recorded_cubin()));
  replace_file("new.lanescope", encode_profile(rehashed));
  ASSERT_NE(load_profile("old.lanescope").kernels[0].cubin, rehashed.kernels[0].cubin);
  EXPECT_EQ(shell("lanescope check new.lanescope --baseline old.lanescope --tolerance 0").status, 0);
  ASSERT_EQ(shell("lanescope merge old.lanescope new.lanescope -o sum.lanescope").status, 0);
  const Profile sum = load_profile("sum.lanescope");
  EXPECT_EQ(sum.kernels.size(), 12U);
  EXPECT_EQ(kernel_named(sum, "uniform").launches(), 2U);
}

TEST_F(Ranks, BuildsThatDifferOnlyInTheirCodeAreNotSummed) {
  Profile edited = zoo();
  edited.kernels[0].code.sass[0] = "NOP";
  replace_file("edited.lanescope", encode_profile(edited));
  const std::array<fs::path, 2> files{recorded("zoo.lanescope"), "edited.lanescope"};
  EXPECT_EQ(merge_files(files, load_profile).kernels.size(), 13U);
}

TEST(Merging, AThousandProfilesGiveOneOfTheSameSize) {
  const Profile sum = merge_files(std::vector(1000, recorded("zoo.lanescope")), load_profile);
  EXPECT_EQ(KernelCounts(kernel_named(sum, "uniform")).total().warp_instructions(), 104'000U);
  EXPECT_LT(encode_profile(sum).size(), encode_profile(zoo()).size() * 5 / 4);
}

TEST(Merging, RefusesSumsThatCouldWrap) {
  Profile huge = zoo();
  huge.kernels[0].shapes[0].columns[Metric::warp_instructions][0] = std::uint64_t{1} << 56;
  Merger merger;
  merger.add(huge, "a");
  EXPECT_THAT([&] { merger.add(huge, "b"); }, ThrowsMessage<PastLimit>(HasSubstr("for a sum of counts")));
}

}  // namespace
}  // namespace lanescope::test
