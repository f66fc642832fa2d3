#include <random>

#include "core/json/writer.hpp"
#include "core/profile/profile_file.hpp"
#include "core/profile/zip_archive.hpp"
#include "core/report/report.hpp"
#include "core/sources/local_sources.hpp"
#include "core/sources/source_text.hpp"
#include "core/support/error.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

auto is_refused_with(const std::string& words) { return ThrowsMessage<Error>(HasSubstr(words)); }

// Written by the first release. It is never recorded again.
TEST(ProfileFile, Format1OpensWhole) {
  const Profile profile = load_profile(in_project("tests/data/format-1.lanescope"));
  EXPECT_THAT(profile.run.command, ElementsAre("./zoo", "once"));
  EXPECT_EQ(profile.devices.at(0).limits.at("registers_per_sm"), 65536);
  EXPECT_EQ(profile.sources.at(0).bytes, read_file(in_project("tests/data/zoo.cu")));
  ASSERT_EQ(profile.kernels.size(), 12U);

  const Kernel& kernel = kernel_named(profile, "partial_warp");
  const auto& [shape, columns] = kernel.shapes.at(0);
  EXPECT_EQ(kernel.resources.registers, 8);
  EXPECT_EQ(kernel.code.sass.at(0), "LDC R1, c[0x0][0x28]");
  EXPECT_EQ(kernel.code.locations.at(kernel.code.location.at(0)).line, 15U);
  EXPECT_EQ(shape.block, (Dim3{48, 1, 1}));
  EXPECT_THAT(shape.grids, ElementsAre(Grid{{4, 1, 1}, 0, 1}));
  EXPECT_EQ(shape.occupancy.value().blocks, 32);
  EXPECT_EQ(columns[Metric::thread_instructions].at(0), 192U);
  EXPECT_THAT(columns.values, testing::Each(testing::SizeIs(kernel.code.size())));
}

// The saved report is that of the first release. Later ones may add fields and reword sentences.
TEST(ProfileFile, Format1GivesTheNumbersThatItAlwaysGave) {
  const Profile profile = load_profile(in_project("tests/data/format-1.lanescope"));
  const nlohmann::json now = nlohmann::json::parse(json_report({Survey(profile)})).flatten();
  nlohmann::json then = nlohmann::json::parse(read_file(in_project("tests/data/format-1.json"))).flatten();
  // This cause lies in the routine of a division. It had no line, and stands on the call.
  then.update({{"/kernels/0/predication/0/file", "/tmp/zoo/zoo.cu"},
               {"/kernels/0/predication/0/line", 74},
               {"/kernels/0/predication/0/offset", 720}});
  ASSERT_GT(then.size(), 1000U);
  for (const auto& [field, value] : then.items()) {
    if (value.is_string() && value.get<std::string>().ends_with('.')) continue;
    EXPECT_EQ(now.value(field, nlohmann::json("missing")), value) << field;
  }
}

TEST(ProfileFile, KeepsEverything) {
  Profile profile = zoo();
  profile.sources[0].bytes = std::string("caf\xe9\0\r\n", 7);
  profile.sources[1] = {"/gone.cu", std::nullopt, true, "/gone.cu"};
  profile.kernels[0].shapes[0].columns[Metric::global_sectors].clear();
  profile.kernels[1].shapes[0].columns[Metric::local_sectors][0] = (std::uint64_t{1} << 56) + 1;
  profile.kernels[2].unmeasured["a reason"] = 3;
  EXPECT_EQ(decode_profile(encode_profile(profile), "p"), profile);
}

TEST(ProfileFile, DamageNeverGivesOtherNumbers) {
  const std::string whole = encode_profile(zoo());
  std::mt19937 random(2);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = whole;
    const std::size_t at = random() % bytes.size();
    if (round % 4 == 0) {
      bytes.resize(at);
    } else {
      bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
    }
    try {
      ASSERT_EQ(decode_profile(bytes, "p"), zoo()) << "at byte " << at;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 300);
}

TEST(ProfileFile, SaysWhatIsWrongWithAFile) {
  EXPECT_THAT([] { decode_profile("hello", "p"); }, is_refused_with("not a Lanescope profile"));
  EXPECT_THAT([] { decode_profile(encode_profile(zoo()).substr(0, 999), "p"); }, is_refused_with("is damaged"));
  const std::string newer = pack_zip({{"index.json", R"({"format": "lanescope", "version": 99})"}});
  EXPECT_THAT([&] { decode_profile(newer, "p"); }, is_refused_with("newer Lanescope"));
}

TEST(ProfileFile, IndicesOutOfRangeAreRefused) {
  const std::vector<void (*)(Kernel&)> faults{
      [](Kernel& kernel) { kernel.device = 1; },
      [](Kernel& kernel) { kernel.code.sass.pop_back(); },
      [](Kernel& kernel) { kernel.code.location[0] = 1000; },
      [](Kernel& kernel) { kernel.code.locations[0].file = 1000; },
      [](Kernel& kernel) { kernel.code.locations[0].inlined_at = 0; },
      [](Kernel& kernel) { kernel.code.functions[0].first_instruction = 1000; },
      [](Kernel& kernel) { kernel.shapes[0].columns[Metric::predicated_on].pop_back(); },
  };
  for (const auto& fault : faults) {
    Profile profile = zoo();
    fault(profile.kernels[0]);
    EXPECT_THAT([&] { decode_profile(encode_profile(profile), "p"); }, is_refused_with("is damaged"));
  }
}

TEST(Sources, LinesAreNumberedAsByTheCompiler) {
  for (const char* bytes : {"a\n\nb\f\xe9\n",
                            "\xEF\xBB\xBF"
                            "a\r\n\r\nb\f\xe9",
                            "a\r\rb\f\xe9\r"}) {
    const SourceFile source{"x.cu", bytes};
    const SourceText text(source);
    EXPECT_EQ(text.size(), 3U);
    EXPECT_EQ(text.line(1), "a");
    EXPECT_EQ(text.line(3), "b\f\xe9");
    EXPECT_EQ(text.line(4), std::nullopt);
  }
}

TEST(Sources, ShortPathsKeepNamesakesApart) {
  std::vector<SourceFile> sources{{"/p/a/util.cuh"}, {"/p/b/util.cuh"}, {"/p/myutil.cuh"}, {"/p/myutil.cuh"},
                                  {"/a/util.cuh"},   {"main.cu"},       {"/p/main.cu"},    {""}};
  shorten_paths(sources);
  std::vector<std::string> names;
  std::ranges::transform(sources, std::back_inserter(names), &SourceFile::short_path);
  EXPECT_THAT(names, ElementsAre("/p/a/util.cuh", "b/util.cuh", "myutil.cuh", "myutil.cuh", "/a/util.cuh", "main.cu",
                                 "/p/main.cu", ""));
}

TEST(LocalSources, AMappingReachesNothingOutsideItsFolder) {
  const fs::path data = in_project("tests/data");
  const PathMappings mappings{mapping_between("/data/zoo.cu", data / "zoo.cu"),
                              mapping_between("default_program", data / "flow.cu")};
  Profile profile{.sources = {{"/data/zoo_util.cuh"},
                              {"default_program"},
                              {"/data/../CMakeLists.txt"},
                              {"/CMakeLists.txt"},
                              {"/data/zoo.cu", "stored"}}};
  EXPECT_THAT(add_local_sources(profile, mappings),
              ElementsAre(std::pair(0U, data / "zoo_util.cuh"), std::pair(1U, data / "flow.cu")));
  EXPECT_EQ(profile.sources.back().bytes, "stored");
}

}  // namespace
}  // namespace lanescope::test
