// `lanescope record` as a whole, with a saved spool in place of a GPU.
#include "core/analysis/counts.hpp"
#include "core/json/writer.hpp"
#include "core/profile/profile_file.hpp"
#include "core/spool/checkpoint_fields.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Record : public Workspace {
 protected:
  Record() { fake_the_gpu(); }

  [[nodiscard]] Outcome record_script(const std::string& commands, const std::string& arguments = {}) const {
    write_script("program", commands);
    return shell("lanescope record -- ./program " + arguments);
  }

  // Sends signals once the program has made the file `started`.
  [[nodiscard]] Outcome record_and_signal(const std::string& commands, const std::string& signalling) const {
    write_script("program", commands);
    return shell("set -m; lanescope record -- ./program & until [ -e started ]; do sleep 0.01; done; " + signalling +
                 "; wait $!");
  }

  void expect_refusal(const std::string& command, const std::string& words, int status = 2) const {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, status) << command;
    EXPECT_THAT(outcome.err, HasSubstr(words)) << command;
    EXPECT_EQ(shell("ls *.lanescope").out, "") << command;
  }
};

TEST_F(Record, SavesAProfileAndSummarisesIt) {
  const Outcome outcome = record_script("./replay");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("zoo.cu:76 in mandelbrot"), HasSubstr("lanescope view program.lanescope")));
  EXPECT_EQ(load_profile("program.lanescope").kernels, zoo().kernels);
  EXPECT_TRUE(temporary_folder_is_empty());
}

TEST_F(Record, WithoutPermissionForCountersAllElseIsKeptAndTheReasonGiven) {
  spool::Checkpoint refused{.problems = {"The driver lets only administrators profile."}, .complete = true};
  fs::create_directory("refused");
  replace_file(fs::path("refused") / spool::checkpoint_file, json_text(refused));
  write_script("program", R"(if mkdir ran 2>/dev/null; then ./replay; else cp -r refused "$LANESCOPE_SPOOL"; fi)");
  const Outcome outcome = shell("lanescope record --counters -- ./program");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(testing::StartsWith("lanescope: the program will run twice"),
                                 HasSubstr("for hardware counters: The driver lets only"), Not(HasSubstr("differed"))));
  EXPECT_EQ(load_profile("program.lanescope").kernels, zoo().kernels);
  EXPECT_THAT(shell("lanescope report program.lanescope --rank time").err, HasSubstr("no times to rank by"));
}

TEST_F(Record, AProgramThatFailsIsNotRunAgainForCounters) {
  write_script("program", "./replay; echo ran; exit 3");
  const Outcome outcome = shell("lanescope record --counters -- ./program");
  EXPECT_EQ(outcome.out, "ran\n");
  EXPECT_THAT(outcome.err, HasSubstr("there was no second"));
}

TEST_F(Record, ArgumentsStreamsAndStatusPassThrough) {
  const Outcome outcome = record_script(R"(./replay; printf '<%s>' "$@"; cat; echo oops >&2; exit 7)",
                                        "-o '' 'a b' [1,2] -- --help <<<input");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.out, "<-o><><a b><[1,2]><--><--help>input\n");
  EXPECT_THAT(outcome.err, testing::StartsWith("oops\n"));
  EXPECT_EQ(load_profile("program.lanescope").run.exit_status, 7);
}

TEST_F(Record, TheProgramGetsItsUsualSignalMaskAndAPrivateSpool) {
  const std::string show = "grep -E 'SigBlk|SigIgn' /proc/self/status";
  EXPECT_EQ(shell("lanescope record -- " + show).out, shell(show).out);
  EXPECT_EQ(record_script(R"(stat -c %a "$LANESCOPE_SPOOL")").out, "700\n");
}

TEST_F(Record, SignalsReachTheProgram) {
  const Outcome outcome =
      record_and_signal("trap 'exit 9' USR1; ./replay; touch started; while sleep 0.01; do :; done", "kill -USR1 $!");
  EXPECT_EQ(outcome.status, 9);
}

TEST_F(Record, StoppingKeepsTheCountsAndLeavesNothingBehind) {
  const Outcome outcome =
      record_and_signal("./replay; sleep 60 & echo $! >orphan; touch started; wait", "kill -TERM $!");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_TRUE(load_profile("program.lanescope").run.partial);
  EXPECT_NE(shell("kill -0 $(cat orphan)").status, 0);
  EXPECT_TRUE(temporary_folder_is_empty());
}

TEST_F(Record, ASecondTerminationKillsAProgramThatIgnoresTheFirst) {
  const Outcome outcome = record_and_signal("trap '' TERM; ./replay; touch started; exec sleep 60",
                                            "while kill -TERM $! 2>/dev/null; do sleep 0.3; done");
  EXPECT_EQ(outcome.status, 128 + SIGKILL);
  EXPECT_EQ(load_profile("program.lanescope").kernels.size(), 12U);
}

TEST_F(Record, AStoppedRunIsPartialEvenIfTheProgramEndsWell) {
  EXPECT_EQ(
      record_and_signal("trap exit TERM; ./replay; touch started; while sleep 0.01; do :; done", "kill $!").status, 0);
  EXPECT_TRUE(load_profile("program.lanescope").run.partial);
}

TEST_F(Record, ProcessesInTheBackgroundAreWaitedFor) {
  ASSERT_EQ(record_script(R"((./replay; flock "$LANESCOPE_SPOOL"/* sh -c 'sleep 2.5; ./replay') &)").status, 0);
  EXPECT_EQ(kernel_named(load_profile("program.lanescope"), "uniform").measured_launches(), 2U);
}

TEST_F(Record, SeveralProcessesAreSummed) {
  ASSERT_EQ(record_script("./replay & ./replay; wait").status, 0);
  const Profile profile = load_profile("program.lanescope");
  EXPECT_EQ(kernel_named(profile, "uniform").measured_launches(), 2U);
  EXPECT_EQ(KernelCounts(kernel_named(profile, "uniform")).total().working(), 2 * 3328U);
}

TEST_F(Record, AFailedRunNeverReplacesAnEarlierProfile) {
  replace_file("program.lanescope", "earlier");
  for (const char* failing : {"exit 0", "exit 1", "./replay; exit 1", "./replay; kill -KILL $$"}) {
    EXPECT_NE(record_script(failing).status, 0) << failing;
    EXPECT_EQ(read_file("program.lanescope"), "earlier") << failing;
  }
  EXPECT_EQ(load_profile("program.partial.lanescope").kernels.size(), 12U);
}

TEST_F(Record, AProfileWithNotesIsNeverReplaced) {
  Profile noted = zoo();
  noted.notes = {{.text = "mine"}};
  save_profile(noted, "program.lanescope");
  EXPECT_THAT(record_script("./replay").err, HasSubstr("lanescope view program-2.lanescope"));
  EXPECT_EQ(load_profile("program.lanescope"), noted);
}

TEST_F(Record, CountsAndLinesAreKeptWithoutNvdisasm) {
  write_script("broken", "echo 'cannot decode' >&2; exit 1");
  for (const auto& [tool, words] :
       {std::pair("broken", "cannot decode"), std::pair("missing", "Correct or unset it")}) {
    set_variable("LANESCOPE_NVDISASM", tool);
    EXPECT_THAT(record_script("./replay").err, AllOf(HasSubstr(words), HasSubstr("unknown cause: zoo.cu:7")));
    EXPECT_EQ(load_profile("program.lanescope").kernels[0].shapes, zoo().kernels[0].shapes);
    fs::remove("program.lanescope");
  }
}

TEST_F(Record, AProfileThatCannotBeSavedGoesToTheTemporaryFolder) {
  const Outcome outcome = shell("mkdir out; lanescope record -o out/p.lanescope -- sh -c './replay; rmdir out'");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("Cannot write out/p.lanescope"), HasSubstr("rescued-")));
  EXPECT_EQ(shell(R"(lanescope report "$TMPDIR"/rescued-*.lanescope)").status, 0);
}

TEST_F(Record, ABadProgramIsNamedBeforeABadDriver) {
  set_variable("FAKE_DRIVER_IS_OLD", "1");
  ASSERT_EQ(shell("echo '!<arch>' >lib.a; touch data main.cu").status, 0);
  expect_refusal("lanescope record -- ./missing", "There is no program ./missing");
  expect_refusal("lanescope record -- replay", "write ./replay");
  expect_refusal("lanescope record -- ./lib.a", "is a library");
  expect_refusal("lanescope record -- main.cu", "is source code");
  expect_refusal("lanescope record -- ./data", "chmod +x");
  expect_refusal("lanescope record -- /", "is a folder");
  expect_refusal("lanescope record -- true", "has no CUDA code");
  expect_refusal("lanescope record -- ./replay", "supports only CUDA 11.8");
}

TEST_F(Record, ABadSelectionIsRefusedBeforeTheRun) {
  expect_refusal("lanescope record --kernel 'f(' -- ./replay", "not a regular expression");
  expect_refusal("lanescope record --launch-skip -1 -- ./replay", "not a whole number");
  expect_refusal("lanescope record --launch-count 0 -- ./replay", "at least 1");
  expect_refusal("lanescope record --profile-from-start maybe -- ./replay", "--profile-from-start");
}

TEST_F(Record, TheDoctorMeasuresATrialKernelAndNamesAGpuThatIsTooOld) {
  EXPECT_THAT(shell("lanescope doctor").out, AllOf(HasSubstr("Fake GPU (sm_90)"), HasSubstr("was measured")));
  EXPECT_THAT(shell("FAKE_LAUNCH=true lanescope doctor").out, HasSubstr("but was not measured"));
  const Outcome old = shell("FAKE_GPU_IS_OLD=1 lanescope doctor");
  EXPECT_EQ(old.status, 2);
  EXPECT_THAT(old.out, HasSubstr("compute capability 7.0 or later"));
  EXPECT_TRUE(temporary_folder_is_empty());
}

TEST_F(Record, AnUntestedGpuGetsOneTrialAndStaysWithCuptiIfThatFails) {
  write_script("program", "./replay; echo $LANESCOPE_SELECT_tried_gpus");
  EXPECT_THAT(shell("XDG_CACHE_HOME=$PWD/other lanescope record -- ./program").err, Not(HasSubstr("trying")));
  set_variable("FAKE_GPU_IS_NEW", "1");
  const Outcome first = shell("lanescope record -- ./program");
  EXPECT_THAT(first.err, HasSubstr("on this sm_120 GPU, once"));
  EXPECT_EQ(first.out, "\n");
  EXPECT_THAT(shell("lanescope record -- ./program").err, Not(HasSubstr("trying")));
  EXPECT_EQ(shell("echo sm_120 >$(ls $XDG_CACHE_HOME/*/*); lanescope record -- ./program").out, "sm_120\n");

  const Outcome again = shell("lanescope trial");
  EXPECT_EQ(again.status, 1);
  EXPECT_EQ(again.out, "sm_120: failed, so CUPTI will count: the counts were wrong\n");
  EXPECT_TRUE(temporary_folder_is_empty());
}

TEST_F(Record, ABadOutputIsRefusedBeforeTheRun) {
  write_script("program", "touch ran");
  expect_refusal("lanescope record -o nowhere/p.lanescope -- ./program", "Cannot write");
  expect_refusal("lanescope record -o program -- ./program", "would replace program, which is not a profile");
  EXPECT_FALSE(fs::exists("ran"));
}

TEST_F(Record, EachWayOfMeasuringNothingHasItsOwnMessage) {
  write_script("idle", "true");
  expect_refusal("lanescope record -- true", "has no CUDA code");
  expect_refusal("lanescope record -- ./idle", "never used CUDA");
  expect_refusal("lanescope record -- env ./idle", "never used CUDA");
  expect_refusal("lanescope record -- sh -c 'exit 3'", "failed with status 3", 3);
  expect_refusal("lanescope record -- sh -c 'kill -KILL $$'", "ended by signal 9", 137);
  expect_refusal("FAKE_DRIVER_HAS_NO_GPU=1 lanescope record -- ./idle", "finds no GPU");
  expect_refusal("echo text >bad; chmod +x bad; lanescope record -- ./bad", "needs a #! line");
}

}  // namespace
}  // namespace lanescope::test
