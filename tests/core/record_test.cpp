#include <random>

#include "core/analysis/counts.hpp"
#include "core/record/events.hpp"
#include "core/record/profile_builder.hpp"
#include "core/record/source_snapshots.hpp"
#include "tests/support/ncu_csv.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

using Building = Workspace;

TEST_F(Building, CountsEqualThoseOfNsightCompute) {
  fake_the_gpu();
  const Spool spool = read_spool(recorded("spool"));
  const Profile profile = build_profile(spool, read_binaries(spool));
  EXPECT_EQ(profile.kernels.size(), 12U);
  EXPECT_GT(expect_counts_as_in_ncu(profile, read_file(recorded("zoo.ncu.csv"))), 3000U);
}

TEST_F(Building, CountsSurviveTheLossOfTheCubin) {
  fake_the_gpu();
  Spool spool = read_spool(recorded("spool"));
  replace_file("damaged.cubin", "not a cubin");
  spool.cubins.begin()->second = "damaged.cubin";
  const Profile profile = build_profile(spool, read_binaries(spool));
  EXPECT_EQ(KernelCounts(kernel_named(profile, "if_else")).total().working(), 18496U);
  EXPECT_THAT(profile.run.problems, ElementsAre(HasSubstr("could not be read")));
}

TEST_F(Building, AMetricThatTheDeviceLacksIsNotMeasured) {
  Spool spool = read_spool(recorded("spool"));
  std::erase(spool.sum.devices.begin()->second.metrics, Metric::local_sectors);
  const Profile profile = build_profile(spool, {});
  const Counts total = KernelCounts(profile.kernels[0]).total();
  EXPECT_EQ(total[Metric::local_sectors], std::nullopt);
  EXPECT_EQ(total[Metric::shared_wavefronts], 0U);
}

TEST_F(Building, SourcesAreComparedWithWhatTheCompilerSaw) {
  ASSERT_EQ(shell("mkdir own; printf abc | tee own/a.cu >other.cu; touch -d @1000 own/a.cu").status, 0);
  SourceSnapshots snapshots("own");
  for (const LineTable::File& file : std::vector<LineTable::File>{{"own/a.cu", 1000, 3},
                                                                  {"own/../own/a.cu", 1000, 3},
                                                                  {"own/a.cu", 1000, 4},
                                                                  {"own/a.cu", 999, 3},
                                                                  {"own/gone.cu"},
                                                                  {"other.cu"}}) {
    snapshots.index_of(file);
  }
  EXPECT_THAT(snapshots.take(),
              ElementsAre(SourceFile{"own/a.cu", "abc", false}, SourceFile{"own/a.cu", "abc", true},
                          SourceFile{"own/a.cu", "abc", true}, SourceFile{"own/gone.cu"}, SourceFile{"other.cu"}));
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
