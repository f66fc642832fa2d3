#include <random>

#include "core/support/error.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

TEST(Text, PercentNeverRoundsAPartAway) {
  EXPECT_EQ(percent(0), "0%");
  EXPECT_EQ(percent(1e-9), "<1%");
  EXPECT_EQ(percent(0.256), "26%");
  EXPECT_EQ(percent(0.9999), ">99%");
  EXPECT_EQ(percent(0.9999, 1), ">99.9%");
  EXPECT_EQ(percent(1, 1), "100.0%");
}

TEST(Text, CountsHaveGroupedDigitsAndTheRightPlural) {
  EXPECT_EQ(counted(1, "launch", "launches"), "1 launch");
  EXPECT_EQ(counted(1234567, "slot"), "1,234,567 slots");
}

TEST(Text, PrintableTextCannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\r\n\u009b1m é"), "a [2J   1m é");
  EXPECT_EQ(printable("caf\xe9!"), "caf\uFFFD!");
}

TEST(Text, ArgumentsAreSplitAsByAShell) {
  EXPECT_THAT(split_shell_words(R"( a 'b c' "d \" e" f\ g '' $HOME *)"),
              ElementsAre("a", "b c", "d \" e", "f g", "", "$HOME", "*"));
  EXPECT_THAT([] { split_shell_words("it's"); }, ThrowsMessage<Error>(HasSubstr("not closed")));
}

TEST(Text, AnyWordsSurviveQuotingAndSplitting) {
  std::mt19937 random(1);
  constexpr std::string_view alphabet = "ab \t\n'\"\\$;\xc3";
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> words(random() % 4);
    for (std::string& word : words) {
      for (auto left = random() % 6; left > 0; --left) word += alphabet[random() % alphabet.size()];
    }
    ASSERT_EQ(split_shell_words(shell_words(words)), words);
  }
}

TEST(Parallel, VisitsEachIndexOnceAndPassesErrorsOn) {
  std::vector<int> visits(1000);
  for_each_index(visits.size(), [&](std::size_t i) { ++visits[i]; });
  EXPECT_THAT(visits, testing::Each(1));
  EXPECT_THROW(for_each_index(100, [](std::size_t i) { throw Error("{}", i); }), Error);
}

using Files = Workspace;

TEST_F(Files, ReplacingKeepsLinksAndPermissions) {
  replace_file("real", "old");
  fs::permissions("real", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", "link");
  replace_file("link", "new");
  EXPECT_EQ(read_file("real"), "new");
  EXPECT_EQ(shell("stat -c %a real; ls -A").out, "600\nlink\nreal\n");
}

TEST_F(Files, OnlyRegularFilesAreReplaced) {
  ASSERT_EQ(shell("mkfifo pipe").status, 0);
  EXPECT_THAT([] { replace_file("pipe", "x"); }, ThrowsMessage<Error>(HasSubstr("not a regular file")));
  EXPECT_THAT([] { replace_file("nowhere/file", "x"); }, ThrowsMessage<Error>(HasSubstr("No such file")));
}

}  // namespace
}  // namespace lanescope::test
