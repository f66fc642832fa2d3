// `lanescope record --host`, through the real ssh and an sshd of the test's own.
#include "core/profile/profile_file.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Remote : public Workspace {
 protected:
  void SetUp() override {
    fake_the_gpu();
    if (!offer_ssh_host()) GTEST_SKIP() << "This test needs ssh and sshd.";
  }

  // Runs `then` here once the remote program has made the file `started`.
  [[nodiscard]] Outcome record_until_started(const std::string& commands, const std::string& then) const {
    write_script("home/program", "../replay; " + commands);
    return shell("set -m; lanescope record --host gpu -- ./program & until [ -e home/started ]; do sleep 0.01; done; " +
                 then);
  }
};

TEST_F(Remote, ArgumentsOutputStatusAndProfileTravel) {
  fs::create_directory("home/my work");
  write_script("home/program", R"(~/../replay; printf '<%s>' "$@" "${PWD##*/}" "$A"; cat; echo oops >&2; exit 7)");
  const Outcome outcome = shell(
      R"(lanescope record --host gpu --remote-dir '~/my work' --remote-env "A='b c'" -- '~/program' '' 'a b' '$(id)' "it's" $'\n\xff' '*' -o)");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.out, "<><a b><$(id)><it's><\n\xff><*><-o><my work><b c>");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("oops\n"), HasSubstr("zoo.cu:76 in mandelbrot")));
  EXPECT_EQ(load_profile("program.lanescope").kernels, zoo().kernels);
  EXPECT_TRUE(fs::is_empty("home/.cache/lanescope"));
}

TEST_F(Remote, CtrlCEndsTheRemoteProgramAndKeepsItsCounts) {
  const Outcome outcome = record_until_started("echo $$ >pid; touch started; exec sleep 60",
                                               "kill -INT -$!; wait $!; kill -0 $(cat home/pid) || echo gone");
  EXPECT_EQ(outcome.out, "gone\n");
  EXPECT_TRUE(load_profile("program.lanescope").run.partial);
}

TEST_F(Remote, ALostConnectionTellsWhereTheProfileLies) {
  const Outcome outcome = record_until_started("sleep 0.3; touch started; until [ -e lost ]; do sleep 0.01; done",
                                               "kill -KILL $(cat ../ssh/pid); wait $!; echo $?; touch home/lost; until "
                                               "ls home/.cache/lanescope/*.lanescope &>/dev/null; do sleep 0.01; done");
  EXPECT_EQ(outcome.out, "2\n");
  const fs::path kept = fs::directory_iterator("home/.cache/lanescope")->path();
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("connection to gpu was lost"), HasSubstr(kept.string())));
  EXPECT_EQ(load_profile(kept).kernels, zoo().kernels);
}

TEST_F(Remote, EachFailureHasItsRemedy) {
  for (const auto& [options, words] : {std::pair("--host stranger -- true", "Host key verification failed"),
                                       {"--host gpu --remote-lanescope /no/where -- true", "Install Lanescope there"},
                                       {"--host gpu --remote-dir nowhere -- true", "has no folder nowhere"},
                                       {"--host gpu -- ./missing", "On gpu: There is no program"},
                                       {"--host=-oProxyCommand=true -- true", "is not a host"}}) {
    const Outcome outcome = shell(std::string("lanescope record ") + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
}

}  // namespace
}  // namespace lanescope::test
