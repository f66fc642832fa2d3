#include <sys/resource.h>

#include <random>

#include "core/analysis/counts.hpp"
#include "core/import/importer.hpp"
#include "core/record/empty_run.hpp"
#include "core/record/events.hpp"
#include "core/record/progress.hpp"
#include "core/record/recorded_profile.hpp"
#include "core/sources/snapshot.hpp"
#include "cupti_collector/saving/spool_writer.hpp"
#include "tests/support/same_counts.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

using Building = Workspace;

TEST_F(Building, CountsEqualThoseOfNsightCompute) {
  fake_the_gpu();
  const Spool spool = read_spool(recorded("spool"));
  const Profile profile = recorded_profile(spool, read_binaries(spool));
  EXPECT_EQ(profile.kernels.size(), 12U);
  EXPECT_GT(expect_same_counts(profile, import_profile({recorded("zoo.ncu.csv")})), 3000U);
}

TEST_F(Building, CountsSurviveTheLossOfTheCubin) {
  fake_the_gpu();
  Spool spool = read_spool(recorded("spool"));
  replace_file("damaged.cubin", "not a cubin");
  spool.cubins.begin()->second = "damaged.cubin";
  const Profile profile = recorded_profile(spool, read_binaries(spool));
  EXPECT_EQ(KernelCounts(kernel_named(profile, "if_else")).total().working(), 18496U);
  EXPECT_THAT(profile.run.problems, ElementsAre(HasSubstr("could not be read")));
}

TEST_F(Building, AMetricThatTheDeviceLacksIsNotMeasured) {
  Spool spool = read_spool(recorded("spool"));
  spool.sum.devices.begin()->second.collected[Metric::local_sectors] = false;
  const Profile profile = recorded_profile(spool, {});
  const Counts total = KernelCounts(profile.kernels[0]).total();
  EXPECT_EQ(total[Metric::local_sectors], std::nullopt);
  EXPECT_EQ(total[Metric::shared_wavefronts], 0U);
}

// The snapshots that a builder takes for different files.
struct DistinctSources {
  void add(const SourceFile& snapshot, const CompiledFile& file, CubinId cubin) {
    if (add_snapshot(builder, snapshot, file, cubin) == all.size()) all.push_back(snapshot);
  }

  ProfileBuilder builder;
  std::vector<SourceFile> all;
};

TEST_F(Building, SourcesAreComparedWithWhatTheCompilerSaw) {
  ASSERT_EQ(shell("mkdir own; printf abc | tee own/a.cu >other.cu; touch -d @1000 own/a.cu").status, 0);
  DistinctSources sources;
  for (const CompiledFile& file : std::vector<CompiledFile>{{"own/a.cu", 1000, 3},
                                                            {"own/../own/a.cu", 1000, 3},
                                                            {"own/a.cu", 1000, 4},
                                                            {"own/a.cu", 999, 3},
                                                            {"own/gone.cu"},
                                                            {"other.cu"}}) {
    sources.add(snapshot_of(file, {}, "own"), file, 1);
  }
  EXPECT_THAT(sources.all, ElementsAre(SourceFile{"own/a.cu", "abc", false}, SourceFile{"own/a.cu", "abc", true},
                                       SourceFile{"own/gone.cu"}, SourceFile{"other.cu"}));
}

TEST_F(Building, AJitCompilersSourcesAreThoseAtTheLoadAndAreKeptApart) {
  fs::create_directory("spool");
  collector::SpoolWriter writer("spool");
  const fs::path process = fs::directory_iterator("spool")->path();
  for (const std::uint32_t cubin : {1, 2}) {
    replace_file("jit.cu", std::string(cubin, 'x'));
    ASSERT_TRUE(writer.write_cubin(cubin, "", writer.copy_sources({"jit.cu", "default_program"})));
  }
  fs::remove("jit.cu");
  DistinctSources sources;
  for (const std::uint32_t cubin : {1, 2, 1}) {
    for (std::size_t index = 0; const CompiledFile& file : {CompiledFile{"jit.cu"}, {"default_program"}})
      sources.add(snapshot_of(file, process / spool::source_file(cubin, index++)), file, cubin);
  }
  EXPECT_THAT(sources.all, ElementsAre(SourceFile{"jit.cu", "x"}, SourceFile{"default_program"},
                                       SourceFile{"jit.cu", "xx"}, SourceFile{"default_program"}));
}

TEST_F(Building, ACheckpointThatDoesNotFitLeavesTheEarlierOneAndSaysSo) {
  fs::create_directory("spool");
  collector::SpoolWriter writer("spool");
  spool::Checkpoint checkpoint = read_spool(recorded("spool")).sum;
  writer.write_checkpoint(checkpoint);
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit tight{100, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  writer.write_checkpoint(checkpoint);
  setrlimit(RLIMIT_FSIZE, &limit);

  const spool::Checkpoint stale = read_spool("spool").sum;
  EXPECT_EQ(stale.kernels.size(), 12U);
  EXPECT_FALSE(stale.complete);
  EXPECT_THAT(stale.problems, ElementsAre(HasSubstr("free space")));
  writer.write_checkpoint(checkpoint);
  EXPECT_TRUE(read_spool("spool").sum.complete);
}

TEST_F(Building, ACheckpointThatIsCutOffIsNotUsed) {
  fs::create_directories("spool/process");
  replace_file(fs::path("spool/process") / spool::checkpoint_file,
               read_file(recorded("spool/process") / spool::checkpoint_file).substr(0, 5000));
  const spool::Checkpoint sum = read_spool("spool").sum;
  EXPECT_THAT(sum.kernels, IsEmpty());
  EXPECT_FALSE(sum.complete);
}

TEST_F(Building, EachGpuHasItsOwnCountsWhicheverProcessUsedIt) {
  fs::create_directory("spool");
  spool::Checkpoint checkpoint = read_spool(recorded("spool")).sum;
  const spool::MeasuredDevice device = checkpoint.devices.begin()->second;
  checkpoint.kernels.resize(1);
  for (const char* uuid : {"first", "second", "first"}) {
    checkpoint.devices = {{uuid, device}};
    checkpoint.kernels[0].device = uuid;
    collector::SpoolWriter("spool").write_checkpoint(checkpoint);
  }
  const Profile profile = recorded_profile(read_spool("spool"), {});
  ASSERT_EQ(profile.devices.size(), 2U);
  ASSERT_EQ(profile.kernels.size(), 2U);
  EXPECT_NE(profile.kernels[0].device, profile.kernels[1].device);
  EXPECT_EQ(profile.kernels[0].measured_launches() * profile.kernels[1].measured_launches(), 2U);
}

TEST(Progress, NamesASlowLaunchOnceWithTheOptionThatSkipsIt) {
  std::vector<std::string> said;
  ProgressReporter reporter([&](const std::string& text, bool urgent) { said.push_back((urgent ? "! " : "") + text); });
  for (const spool::Progress& progress :
       {spool::Progress{10'000, 37}, {10'000, 37}, {10'000, 37, {"_Z4axpyfPf"}}, {10'001, 37, {"_Z4axpyfPf"}}}) {
    reporter.update(progress);
  }
  EXPECT_THAT(said, ElementsAre("measured 37 of 10,000 launches so far",
                                AllOf(HasSubstr("! axpy is slow"), HasSubstr("--skip-kernel '^axpy$'"))));
}

TEST(EmptyRun, AFilterThatMatchesNothingListsTheKernelsThatWereSeen) {
  const Spool spool{.sum = {.kernels = {{.symbol = "_Z4axpyfPf", .unmeasured = {{"left out", 3}}}}}};
  EXPECT_EQ(why_nothing_was_measured(spool, {}, {"app"}, {.kernel = "gemm"}),
            "No kernel matches 'gemm'. The program launched: axpy.");
  EXPECT_THAT(why_nothing_was_measured(spool, {}, {"app"}, {.launch_skip = 5}), HasSubstr("3 launches: left out"));
}

TEST(Events, ComeThroughHoweverTheStreamIsCut) {
  const std::vector<RecordEvent> events{{RecordEvent::Kind::progress, "1 launch"}, {RecordEvent::Kind::saved, "/a\nb"}};
  const std::string stream = "no newline" + encode_event(events[0]) + "\x1elane \x1e" + encode_event(events[1]) + "end";
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    EventReader reader;
    EventReader::Piece all;
    for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
      size = 1 + random() % 20;
      const EventReader::Piece piece = reader.feed(stream.substr(at, size));
      all.output += piece.output;
      all.events.insert(all.events.end(), piece.events.begin(), piece.events.end());
    }
    ASSERT_EQ(all.output,
              "no newline\x1elane \x1e"
              "end");
    ASSERT_EQ(all.events, events);
  }
}

}  // namespace
}  // namespace lanescope::test
