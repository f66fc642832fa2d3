#include <QComboBox>
#include <format>

#include "core/profile/profile_file.hpp"
#include "core/support/text.hpp"
#include "tests/ui/window_driver.hpp"

namespace lanescope::test {
namespace {

class RecordingInWindow : public WindowDriver {
 protected:
  [[nodiscard]] std::string output() const {
    return find<QPlainTextEdit>("Program output").toPlainText().toStdString();
  }

  void record(const QString& program, const QString& arguments = {}) {
    start();
    click_action("Record…");
    type_into("Executable", program);
    type_into("Arguments", arguments);
    press_record();
  }

  // The whole path, from the dialog to the picture.
  QImage record_zoo_click_a_line_and_export(const QString& program) {
    record(program, "once");
    wait_for_profile();
    click_entry("Kernels", "uneven_loop");
    click_row("Source", "49");
    EXPECT_THAT(activity(), HasSubstr("17.0 of 32 threads work"));
    QImage picture = export_as("picture.png");
    EXPECT_THAT(picture.text("Description").toStdString(), AllOf(HasSubstr("NVIDIA"), HasSubstr("zoo.cu:49")));
    EXPECT_GT(share_of(picture, ui::Theme::light().inactive), 0.005);
    return picture;
  }

  void record_endless_program() {
    write_script("program", "./replay; echo started; exec sleep 60");
    record("./program");
    wait_until([&] { return output() == "started\n" && text_of("Status") == "Recording: 12 launches so far"; });
  }
};

using GpuWindow = RecordingInWindow;

TEST_F(GpuWindow, RecordsClicksAndExports) {
  SKIP_WITHOUT_GPU();
  compile("tests/data/zoo.cu");
  const QImage picture = record_zoo_click_a_line_and_export("./program");
  EXPECT_THAT(output(), HasSubstr("cudaSuccess"));
  EXPECT_TRUE(picture.save(ui::qt((program_folder().parent_path() / "gpu-window-export.png").string())));  // to look at
}

TEST_F(RecordingInWindow, RecordsClicksAndExports) {
  fake_the_gpu();
  EXPECT_FALSE(record_zoo_click_a_line_and_export("./replay").isNull());
  EXPECT_EQ(load_profile("replay.lanescope").kernels.size(), 12U);
}

TEST_F(RecordingInWindow, ThePtxIsLinkedToTheSourceAndTheSass) {
  start_with(recorded("zoo.lanescope"));
  EXPECT_FALSE(find("PTX").isVisible());
  click_action("Source, PTX and SASS");
  click_entry("Kernels", "uniform");
  ASSERT_TRUE(find("PTX").isVisible());
  const ui::Listing& ptx = *find<ui::ListingView>("PTX").listing();
  int store = 0;
  while (!ptx.text(store).contains("st.global")) ++store;
  click_row("PTX", ptx.label(store));
  const ui::Listing& sass = *find<ui::ListingView>("SASS").listing();
  ASSERT_EQ(sass.related.size(), 1U);
  EXPECT_THAT(sass.text(sass.related[0]).toStdString(), HasSubstr("STG"));
  EXPECT_EQ(marked_in("Source").size(), 1U);
}

TEST_F(RecordingInWindow, TheDialogListsTheKernelsAndSaysHowTheyWereBuilt) {
  if (!has_nvcc() || shell("command -v cuobjdump").status != 0) GTEST_SKIP() << "This test needs nvcc and cuobjdump.";
  replace_file("p.cu", "__global__ void scan(int* p) { ++*p; } __global__ void scan_rows() {} int main() {}");
  start();
  click_action("Record…");
  auto& kernels = find<QComboBox>("Known kernels");
  for (const auto& [option, warning] :
       {std::pair<std::string, const char*>("-O3", "without -lineinfo"), {"-G", "with -G"}, {"-lineinfo", "^$"}}) {
    ASSERT_EQ(shell(std::format("{0} -arch=sm_90 p.cu -o p{1} {1}", nvcc(), option)).status, 0);
    type_into("Executable", "");
    wait_until([&] { return kernels.count() == 0; });
    type_into("Executable", ui::qt("./p" + option));
    wait_until([&] { return kernels.count() == 2; });
    EXPECT_THAT(text_of("Build warning"), testing::ContainsRegex(warning));
  }
  EXPECT_EQ(kernels.itemText(0), "scan(int*)");
  QTest::keyClick(&kernels, Qt::Key_Down);
  EXPECT_EQ(find<QLineEdit>("Only kernels").text().toStdString(), "^_Z4scanPi$");
}

TEST_F(RecordingInWindow, APythonScriptIsRunByPython) {
  replace_file("train.py", "import torch\n");
  start();
  drop(fs::absolute("train.py"));
  EXPECT_EQ(find<QLineEdit>("Executable").text(), "python3");
  EXPECT_EQ(find<QLineEdit>("Arguments").text().toStdString(), shell_words({fs::absolute("train.py")}));
}

TEST_F(RecordingInWindow, ADroppedProgramGetsItsArgumentsFolderAndEnvironment) {
  fake_the_gpu();
  fs::create_directory("elsewhere");
  write_script("program", R"(../replay; printf '<%s>' "$@" "${PWD##*/}" "$GREETING"; printf '\033[1mé' >&2)");
  start();
  drop("program");
  ASSERT_TRUE(find<ui::RecordDialog>().isVisible());
  type_into("Arguments", "-n 'a b'");
  type_into("Working folder", "elsewhere");
  type_into("Environment", "GREETING=x=y");
  type_into("Profile", "chosen.lanescope");
  press_record();
  wait_for_profile();
  click_action("Program output");
  EXPECT_TRUE(find("Program output").isVisible());
  EXPECT_EQ(output(), "<-n><a b><elsewhere><x=y>é");
  EXPECT_THAT(read_file("elsewhere/chosen.lanescope"), Not(IsEmpty()));
}

TEST_F(RecordingInWindow, TheDialogSaysWhatIsWrongAndStaysOpen) {
  fake_the_gpu();
  record("./missing");
  EXPECT_THAT(text_of("Problem"), HasSubstr("There is no program"));
  type_into("Executable", "./replay");
  type_into("Environment", "export A=1");
  press_record();
  EXPECT_THAT(text_of("Problem"), HasSubstr("NAME=value"));
}

TEST_F(RecordingInWindow, TheChoiceOfLaunchesReachesTheCollector) {
  fake_the_gpu();
  write_script("program", R"(./replay; env | sed -n s/^LANESCOPE_SELECT_//p | LC_ALL=C sort)");
  start();
  drop("program");
  type_into("Only kernels", "gemm(");
  press_record();
  EXPECT_THAT(text_of("Problem"), HasSubstr("not a regular expression"));
  type_into("Only kernels", "gemm|-x");
  type_into("Except", "--half");
  type_into("NVTX range", "a step");
  find<QSpinBox>("Skip launches").setValue(10);
  find<QSpinBox>("Launch count").setValue(2);
  for (const char* box : {"Wait for start", "All launches"}) find<QCheckBox>(box).click();
  press_record();
  wait_for_profile();
  EXPECT_EQ(output(),
            "all_launches=1\ncounters=0\nengine=auto\nfrom_start=0\nkernel=gemm|-x\nlaunch_count=2\nlaunch_skip=10\n"
            "nvtx_range=a step\nskip_kernel=--half\ntried_gpus=\nwithout_time=0\n");
}

TEST_F(RecordingInWindow, RunAgainRepeatsTheRunWithItsEnvironmentAndKeepsThePlace) {
  fake_the_gpu();
  write_script("program", R"(./replay; echo "$SECRET" >>runs)");
  start();
  drop("program");
  type_into("Environment", "SECRET=1234");
  press_record();
  wait_for_profile();
  EXPECT_THAT(shell("lanescope report program.lanescope --format json").out, Not(HasSubstr("SECRET")));
  window_.reset();
  start_with("program.lanescope");
  click_entry("Kernels", "if_else");
  click_row("Source", "35");
  click_action("Run again");
  wait_for_profile();
  EXPECT_EQ(read_file("runs"), "1234\n1234\n");
  EXPECT_THAT(marked_in("Source"), ElementsAre("35"));
}

TEST_F(RecordingInWindow, AMachineWithoutAGpuRecordsOnAHostAndStopsThere) {
  fake_the_gpu();
  if (!offer_ssh_host()) GTEST_SKIP() << "This test needs ssh and sshd.";
  set_variable("FAKE_DRIVER_HAS_NO_GPU", "1");
  write_script("home/program", R"(../replay; echo "$1 $A"; exec sleep 60)");
  start();
  wait_until([&] { return !text_of("System notice").empty(); });
  click_action("Record…");
  type_into("Executable", "./program");
  type_into("Arguments", "'a  b'");
  type_into("Environment", "A=it's");
  press_record();
  EXPECT_THAT(text_of("Problem"), HasSubstr("This machine cannot record"));
  type_into("Remote machine", "gpu");
  for (int run = 0; run < 2; ++run) {
    run == 0 ? press_record() : click_action("Run again");
    wait_until([&] { return output() == "a  b it's\n"; });
    QTest::mouseClick(&find("Stop"), Qt::LeftButton);
    wait_for_profile();
    EXPECT_THAT(text_of("Notices"), HasSubstr("partial"));
  }
}

TEST_F(RecordingInWindow, SomeoneElsesCommandIsShownBeforeItRuns) {
  fake_the_gpu();
  Profile profile = zoo();
  profile.run.command = {"touch", "ran"};
  save_profile(profile, "p.lanescope");
  start_with("p.lanescope");
  click_action("Run again");
  EXPECT_TRUE(find<ui::RecordDialog>().isVisible());
  EXPECT_EQ(find<QLineEdit>("Arguments").text(), "ran");
  EXPECT_TRUE(find("Kernels").isVisible());
}

TEST_F(RecordingInWindow, OutputComesWhileTheProgramRuns) {
  fake_the_gpu();
  record("sh", "-c '(echo early; sleep 60) | grep early'");  // grep holds back what it writes to a pipe
  wait_until([&] { return output().contains("early"); });
  EXPECT_TRUE(find("Stop").isVisible());
}

TEST_F(RecordingInWindow, StopKeepsWhatWasMeasured) {
  fake_the_gpu();
  record_endless_program();
  EXPECT_FALSE(action("Record…").isEnabled());
  QTest::mouseClick(&find("Stop"), Qt::LeftButton);
  wait_for_profile();
  EXPECT_THAT(text_of("Notices"), HasSubstr("partial"));
  EXPECT_TRUE(action("Record…").isEnabled());
}

TEST_F(RecordingInWindow, ClosingTheWindowSavesTheProfileFirst) {
  fake_the_gpu();
  record_endless_program();
  window_->close();
  wait_until([&] { return !window_->isVisible(); });
  EXPECT_EQ(load_profile("program.lanescope").kernels.size(), 12U);
  EXPECT_TRUE(temporary_folder_is_empty());
}

TEST_F(RecordingInWindow, AFailureIsShownWithTheEndOfAFloodOfOutput) {
  fake_the_gpu();
  start();
  window_->record({"sh", "-c", "seq 3000000; exit 4"});
  wait_until([&] { return find("Failure").isVisible(); });
  EXPECT_THAT(text_of("Failure"), HasSubstr("failed with status 4"));
  EXPECT_THAT(output(), AllOf(testing::EndsWith("\n3000000\n"), testing::SizeIs(testing::Lt(100'000U))));
}

}  // namespace
}  // namespace lanescope::test
