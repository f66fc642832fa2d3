
#include <format>

#include "core/support/text.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Install : public Workspace {
 protected:
  void SetUp() override {
    if (shell("command -v cmake").status != 0) GTEST_SKIP() << "This test needs cmake.";
    const Outcome outcome = shell(std::format("cmake --install {} --prefix first && mv first moved",
                                              shell_words({program_folder().parent_path()})));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
};

TEST_F(Install, GivesATreeThatCanBeMovedAndHoldsNothingOfNvidias) {
  fs::copy_file(recorded("zoo.lanescope"), "p");
  EXPECT_THAT(shell("moved/bin/lanescope report p").out, HasSubstr("mandelbrot"));
  if (fs::exists("moved/bin/lanescope-gui")) {
    EXPECT_EQ(shell("moved/bin/lanescope export p -o p.png && test -s p.png").status, 0);
  }
  if (fs::exists("moved/lib")) {
    EXPECT_THAT(shell("moved/bin/lanescope doctor").out, HasSubstr("moved/lib/liblanescope-collector.so"));
  }
  EXPECT_EQ(shell("find moved -iname '*cupti*' -o -iname '*nv*'").out, "");
  EXPECT_THAT(read_file("moved/share/man/man1/lanescope.1"), HasSubstr(R"(\-\-min\-warp\-efficiency)"));
}

// Debian 12 has the runtimes of GCC 12.
TEST_F(Install, NeedsNoRuntimeOfTheCompiler) {
  if (LANESCOPE_OWN_LIBSTDCXX == 0) GTEST_SKIP() << "This build uses the compiler's libstdc++.";
  const Outcome needed = shell("objdump -p moved/bin/* $(find moved -name '*.so')");
  EXPECT_THAT(needed.out, AllOf(HasSubstr("GLIBC_"), Not(testing::ContainsRegex("GLIBCXX_|GCC_1[3-9]"))));
}

TEST_F(Install, CompletesCommandsOptionsAndChoices) {
  const auto completed = [&](const std::string& words) {
    return shell(std::format("source moved/share/bash-completion/completions/lanescope; COMP_WORDS=(lanescope {}); "
                             "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _lanescope lanescope; echo ${{COMPREPLY[*]}}",
                             words))
        .out;
  };
  EXPECT_EQ(completed("re"), "record report\n");
  EXPECT_EQ(completed("record --cou"), "--counters\n");
  EXPECT_EQ(completed("report --format j"), "json\n");
  EXPECT_EQ(completed("record -- ./a --co"), "\n");
}

}  // namespace
}  // namespace lanescope::test
