#include "core/support/text.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Usage : public Workspace {
 protected:
  Usage() { fs::copy_file(recorded("zoo.lanescope"), "zoo.lanescope"); }
};

TEST_F(Usage, ReportsGoToStandardOutput) {
  EXPECT_THAT(shell("lanescope report zoo.lanescope").out, HasSubstr("Findings"));
  EXPECT_THAT(shell("lanescope report zoo.lanescope --format json").out, HasSubstr("\"schema\":1,"));
  EXPECT_THAT(
      shell("lanescope report zoo.lanescope --format csv --sass --kernel calls_a").out,
      AllOf(testing::StartsWith("kernel,symbol,"), HasSubstr("\"'@!P0 BRA 0x110\""), Not(HasSubstr("calls_b"))));
}

TEST_F(Usage, BadUsageAndInputGiveStatus2AndOneMessage) {
  const std::map<std::string, std::string> cases{
      {"lanescope frobnicate", "frobnicate"},
      {"lanescope record", "lanescope record -- PROGRAM"},
      {"lanescope record ./a 'b c'", "lanescope record -- ./a 'b c'"},
      {"lanescope record --fast -- ./a", "--fast"},
      {"lanescope report zoo.lanescope --format xml", "xml"},
      {"lanescope report missing", "No such file"},
      {"lanescope report .", "Is a directory"},
      {"head -c 5000 zoo.lanescope >cut; lanescope report cut", "is damaged"},
      {"lanescope report zoo.lanescope >/dev/full", "No space left"},
  };
  for (const auto& [command, words] : cases) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_THAT(split(outcome.err, '\n'), ElementsAre(HasSubstr(words), "")) << command;
  }
}

TEST_F(Usage, DoctorSaysWhetherRecordingCanWork) {
  fake_the_gpu();
  const Outcome healthy = shell("lanescope doctor");
  EXPECT_EQ(healthy.status, 0);
  EXPECT_THAT(healthy.out, HasSubstr("Fake GPU"));
  const Outcome without_gpu = shell("FAKE_DRIVER_HAS_NO_GPU=1 lanescope doctor");
  EXPECT_EQ(without_gpu.status, 2);
  EXPECT_THAT(without_gpu.out, HasSubstr("finds no GPU"));
}

TEST_F(Usage, AMissingDriverIsNamed) {
  if (shell("lanescope doctor | grep '^ok *Driver'").status == 0) GTEST_SKIP() << "This machine has a driver.";
  write_script("program", "true");
  EXPECT_THAT(shell("lanescope record -- ./program").err, HasSubstr("no NVIDIA driver"));
}

TEST_F(Usage, TheCommandLineProgramNeedsNoQt) {
  EXPECT_THAT(shell("ldd \"$(command -v lanescope)\"").out, AllOf(HasSubstr("libzip"), Not(HasSubstr("libQt"))));
}

}  // namespace
}  // namespace lanescope::test
