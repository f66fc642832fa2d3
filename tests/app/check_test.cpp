// `lanescope check` and `lanescope diff` as whole commands.

#include "core/json/writer.hpp"
#include "core/support/text.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Check : public Workspace {
 protected:
  Check() {
    for (const char* name : {"zoo", "zoo-fault", "irregular", "irregular-fixed"})
      fs::copy_file(recorded(std::string(name) + ".lanescope"), name);
  }

  void expect_outcome(const std::string& arguments, int status, const std::string& words) const {
    const Outcome outcome = shell("lanescope check " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.out + outcome.err, testing::ContainsRegex(words)) << arguments;
  }
};

TEST_F(Check, FailsBelowAMinimumOnTheLineToBlame) {
  expect_outcome("zoo --kernel uneven_loop --min-warp-efficiency 50", 1,
                 "^/tmp/zoo/zoo.cu:48: warning: uneven_loop .* 46.86%, below 50%; largest cause: uneven loop");
  expect_outcome("zoo --kernel partial_warp --min-warp-efficiency 75", 0, "Passed: 1 kernel");
}

TEST_F(Check, FailsOnARegression) {
  expect_outcome("irregular --kernel forces --baseline irregular-fixed", 1,
                 "irregular.cu:[0-9]+: warning: neighbour_forces is worse .* 2,021,556 → 5,333,025");
  expect_outcome("irregular-fixed --kernel forces --baseline irregular", 0, "Passed");
  expect_outcome("zoo --baseline zoo --tolerance 0", 0, "Passed: 12 kernels");
}

TEST_F(Check, NeverPassesWithoutHavingChecked) {
  expect_outcome("zoo --kernel nothing --min-warp-efficiency 1", 2, "No kernel matches");
  expect_outcome("zoo-fault --kernel fault --min-warp-efficiency 1", 1, "nothing was checked");
  expect_outcome("zoo --baseline irregular", 1, "nothing was compared");
  expect_outcome("zoo", 2, "nothing to check");
  for (const std::string number : {"nan", "101", "5,5", "''"})
    expect_outcome("zoo --min-warp-efficiency " + number, 2, "");
}

TEST_F(Check, DiffGivesJson) {
  const nlohmann::json kernel =
      nlohmann::json::parse(shell("lanescope diff irregular irregular-fixed --kernel forces --format json").out)
          .at("kernels")
          .at(0);
  EXPECT_EQ(kernel.at("old").at("warp_instructions"), 5333025);
  EXPECT_EQ(kernel.at("verdicts").at("warp_execution_efficiency"), "better");
  EXPECT_TRUE(kernel.at("new").at("seconds").is_null());
  EXPECT_EQ(kernel.at("lines").at(0).at("old").at("text"), kernel.at("lines").at(0).at("new").at("text"));
}

TEST_F(Check, DiffComparesAnyTwoKernels) {
  EXPECT_THAT(shell("lanescope diff zoo zoo --old-kernel if_else --new-kernel uniform").out,
              testing::ContainsRegex("if_else → uniform: better.*Warp instructions +1,008 +104 "));
  const Outcome ambiguous = shell("lanescope diff zoo zoo --old-kernel calls --new-kernel uniform");
  EXPECT_EQ(ambiguous.status, 2);
  EXPECT_THAT(ambiguous.err, AllOf(HasSubstr("calls_a"), HasSubstr("calls_b")));
}

TEST_F(Check, MarkdownKeepsNamesAsTextAndLeadsWithTheSpeedUp) {
  EXPECT_THAT(shell("lanescope report zoo --format markdown --kernel uneven").out,
              AllOf(HasSubstr("### Uneven loop: zoo.cu:48 in uneven\\_loop"), HasSubstr("- **Try:** "),
                    HasSubstr("| 1,400 | 46.9% |")));
  const std::string diff = shell_words({"lanescope", "diff", in_project("resources/examples/spmv.lanescope"),
                                        in_project("resources/examples/fixed/spmv.lanescope"), "--format"});
  EXPECT_THAT(shell(diff + " markdown").out, HasSubstr("### multiply: better, 8.5 times as fast (noise 3%)"));
  EXPECT_NEAR(nlohmann::json::parse(shell(diff + " json").out)["kernels"][0]["speed_up"].get<double>(), 8.53, 0.01);
}

}  // namespace
}  // namespace lanescope::test
