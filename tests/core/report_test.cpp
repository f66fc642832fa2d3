
#include "core/json/writer.hpp"
#include "core/profile/profile_file.hpp"
#include "core/report/report.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

using nlohmann::json;

json kernel_in_json(const Profile& profile, std::string_view symbol, bool with_sass = false) {
  const json report = json::parse(json_report({Survey(profile, '^' + std::string(symbol) + '$'), with_sass}));
  EXPECT_EQ(report.at("schema"), 1);
  return report.at("kernels").at(0);
}

json first_with(const json& entries, const char* key, const json& value) {
  const auto found = std::ranges::find_if(entries, [&](const json& each) { return each.at(key) == value; });
  return found == entries.end() ? json() : *found;
}

Profile with_first_line_of_uniform(const std::string& text) {
  Profile profile = zoo();
  profile.sources[0].bytes = std::string(10, '\n') + text;
  return profile;
}

TEST(Report, JsonHasTheDocumentedFields) {
  const json kernel = kernel_in_json(zoo(), "shared_stride");
  EXPECT_EQ(kernel.at("name"), "shared_stride");
  EXPECT_EQ(kernel.at("launches"), 1);
  EXPECT_EQ(kernel.at("measured_launches"), 1);
  EXPECT_EQ(kernel.at("warp_instructions"), 19);
  EXPECT_EQ(kernel.at("thread_instructions"), 608);
  EXPECT_EQ(kernel.at("predicated_on"), 608);

  const json line = first_with(kernel.at("lines"), "line", 65);
  EXPECT_EQ(line.at("file"), "/tmp/zoo/zoo.cu");
  EXPECT_EQ(line.at("text"), "  tile[threadIdx.x * stride] = x[threadIdx.x];");
  EXPECT_EQ(line.at("shared_wavefronts"), 2);
  EXPECT_EQ(line.at("shared_wavefronts_ideal"), 1);
  EXPECT_EQ(line.at("global_sectors"), 4);
  EXPECT_EQ(line.at("global_sectors_ideal"), 4);
}

TEST(Report, JsonGivesInstructionsWithTheirCallSites) {
  const json step = first_with(kernel_in_json(zoo(), "inlined", true).at("instructions"), "line", 3);
  EXPECT_EQ(step.at("inlined_at"), json::parse(R"([{"file": "/tmp/zoo/zoo_util.cuh", "line": 9},
                                                   {"file": "/tmp/zoo/zoo.cu", "line": 61}])"));
}

TEST(Report, JsonGivesCausesBranchesAndFindings) {
  const json kernel = kernel_in_json(zoo(), "inlined");
  EXPECT_EQ(
      kernel.at("causes"),
      json::parse(R"([{"kind": "loop", "inactive": 153675, "exact": true, "offset": 352, "pattern": null, "lanes": null,
      "form": null, "by_design": false,
      "file": "/tmp/zoo/zoo_util.cuh", "line": 8, "inlined_at": [{"file": "/tmp/zoo/zoo.cu", "line": 61}]}])"));
  EXPECT_EQ(kernel.at("predication").at(0).at("line"), 3);
  EXPECT_EQ(kernel.at("branches").at(1).at("divergent"), 104);
  EXPECT_DOUBLE_EQ(kernel.at("branch_efficiency"), 1 - 105.0 / 955);

  const json finding = json::parse(json_report({Survey(zoo())})).at("findings").at(0);
  EXPECT_EQ(finding.at("kernel"), "mandelbrot");
  EXPECT_EQ(finding.at("most_warp_instructions_saved"), finding.at("lost").get<std::uint64_t>() / 32);
}

TEST(Report, TextStartsWithFindingsOrSaysThatThereAreNone) {
  EXPECT_THAT(text_report({Survey(zoo())}),
              AllOf(HasSubstr("uneven loop: zoo.cu:76 in mandelbrot"), HasSubstr("A fix saves at most"),
                    HasSubstr("uneven loop: zoo_util.cuh:8, called from zoo.cu:61"),
                    HasSubstr("25%  partial warps: blocks of 48")));
  EXPECT_EQ(summary({Survey(zoo(), "uniform|calls_b")}), "Nothing worth fixing: no thread slot is lost.\n");
}

TEST(Report, CodeWithoutALineHasNullForBoth) {
  const json lines = kernel_in_json(load_profile(recorded("zoo-no-lines.lanescope")), "uniform").at("lines");
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_TRUE(lines[0].at("file").is_null() && lines[0].at("line").is_null());
  EXPECT_EQ(lines[0].at("warp_instructions"), 104);
}

TEST(Report, WhatWasNotMeasuredIsNeverZero) {
  const Profile profile = load_profile(recorded("zoo-fault.lanescope"));
  const json kernel = kernel_in_json(profile, "fault");
  EXPECT_EQ(kernel.at("measured_launches"), 0);
  EXPECT_TRUE(kernel.at("warp_instructions").is_null() && kernel.at("warp_execution_efficiency").is_null());

  const Survey survey(profile, "fault");
  const ReportRequest request{survey};
  EXPECT_THAT(csv_report(request), testing::EndsWith("\"fault\",\"fault\",1,0,,,,,,,,,,,,,,,,,,,,,\n"));
  EXPECT_THAT(text_report(request), AllOf(HasSubstr("measured 0 of 1 launch"), Not(HasSubstr("Nothing worth fixing"))));
}

TEST(Report, CsvCellsStayText) {
  const Profile profile = with_first_line_of_uniform("  =cmd(\"a,b\")");
  EXPECT_THAT(csv_report({Survey(profile, "^uniform")}), HasSubstr(R"*(,11,"'=cmd(""a,b"")",8,256,256,)*"));
}

TEST(Report, SourcesCannotSteerTheTerminalOrBreakTheJson) {
  const Profile profile = with_first_line_of_uniform("\x1b[2J caf\xe9");
  EXPECT_THAT(text_report({Survey(profile)}), AllOf(HasSubstr("[2J caf"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(kernel_in_json(profile, "uniform").at("lines").at(0).at("text"), "\x1b[2J caf\uFFFD");
}

TEST(Report, TextShowsBarsOnLines) {
  EXPECT_THAT(text_report({Survey(zoo(), "partial_warp")}),
              AllOf(HasSubstr("warp execution efficiency 75.0%"),
                    HasSubstr("████████████░░░░     24           zoo.cu:17  x[i] = x[i]")));
}

}  // namespace
}  // namespace lanescope::test
