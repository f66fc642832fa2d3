#include "core/compare/comparison_words.hpp"
#include "core/profile/profile_file.hpp"
#include "core/report/diff_report.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

const ComparedKernel& named(const Comparison& comparison, std::string_view name) {
  return *std::ranges::find(comparison.kernels, name, &ComparedKernel::name);
}

TEST(Comparing, InsertedLinesAnotherFolderAndOtherLineEndsChangeNothing) {
  Profile moved = zoo();
  std::string& text = moved.sources[0].bytes.value();
  text.insert(text.find("    v = v * 0.5f"), "  // one\r\n\r\n");
  text.insert(0, "// two\n");
  moved.sources[0].path = "/elsewhere/zoo.cu";
  for (Kernel& kernel : moved.kernels) {
    for (Location& location : kernel.code.locations)
      location.line += location.file == 0 ? (location.line >= 49 ? 3 : 1) : 0;
  }
  const Survey old(zoo());
  const Survey recent(moved);
  for (const Comparison comparison(old, recent); const ComparedKernel& kernel : comparison.kernels) {
    EXPECT_EQ(kernel.verdict(), "same");
    EXPECT_TRUE(kernel.gone.empty() && kernel.come.empty()) << kernel.name;
    for (const ComparedLine& line : kernel.files.at(0)) {
      EXPECT_EQ(kernel.change(measures::warp_instructions, line).growth(), 0) << kernel.name;
      EXPECT_FALSE(line.pair.is_edited);
    }
  }
}

TEST(Comparing, LinesFarFromAnyCodeAreLeftOut) {
  Profile spread = zoo();
  std::string& text = spread.sources[0].bytes.value();
  text.insert(text.find("    v = v * 0.5f"), std::string(100'000, '\n'));
  for (Location& location : spread.kernels[index_of_kernel(spread, "uneven_loop")].code.locations)
    location.line += location.line >= 49 ? 100'000 : 0;
  const Survey old(zoo(), "uneven_loop");
  const Survey recent(spread, "uneven_loop");
  const Comparison comparison(old, recent);
  const ComparedKernel& kernel = comparison.kernels.at(0);
  EXPECT_LT(kernel.files.at(0).size(), 220U);
  for (const ComparedLine& line : kernel.files[0])
    EXPECT_EQ(kernel.change(measures::warp_instructions, line).growth(), 0);
}

TEST(Comparing, AFixShowsInEfficiencyCountsAndFindings) {
  const Profile broken = load_profile(recorded("irregular.lanescope"));
  const Profile fixed = load_profile(recorded("irregular-fixed.lanescope"));
  const Survey old(broken);
  const Survey recent(fixed);
  const Comparison comparison(old, recent);
  const ComparedKernel& forces = named(comparison, "neighbour_forces");
  EXPECT_EQ(forces.change(measures::warp_instructions).describe(), "−62%");
  EXPECT_EQ(forces.change(measures::efficiency).verdict(), Change::Verdict::better);
  EXPECT_EQ(forces.change(measures::time).verdict(), Change::Verdict::unknown);
  EXPECT_THAT(finding_changes(comparison, forces), Contains(HasSubstr("uneven loop")));
  EXPECT_THAT(text_diff(comparison), HasSubstr("5,333,025       2,021,556  −62%, better"));
  EXPECT_EQ(named({recent, old}, "neighbour_forces").change(measures::warp_instructions).describe(), "×2.6");
}

TEST(Comparing, CountsAreForOneLaunchAndKernelsMayComeAndGo) {
  Profile other = zoo();
  other.kernels[index_of_kernel(other, "uniform")].symbol = "renamed";
  other.kernels[index_of_kernel(other, "predicated")].symbol = "_Z10predicatedPi";
  ShapeCounts& twice = other.kernels[index_of_kernel(other, "if_else")].shapes[0];
  add_columns(twice.columns, Columns(twice.columns));
  twice.shape.launches = twice.shape.measured_launches = 2;
  const Survey old(zoo());
  const Survey recent(other);
  const Comparison comparison(old, recent);
  EXPECT_EQ(named(comparison, "uniform").verdict(), "removed");
  EXPECT_EQ(named(comparison, "renamed").verdict(), "added");
  EXPECT_EQ(named(comparison, "predicated").verdict(), "same");
  EXPECT_EQ(named(comparison, "if_else").verdict(), "same");
  EXPECT_THAT(caveats_on(comparison, named(comparison, "if_else")), ElementsAre(HasSubstr("After: 2 launches")));
}

}  // namespace
}  // namespace lanescope::test
