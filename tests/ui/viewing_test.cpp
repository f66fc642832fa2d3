#include "core/profile/profile_file.hpp"
#include "tests/ui/window_driver.hpp"

namespace lanescope::test {
namespace {

class Viewing : public WindowDriver {
 protected:
  [[nodiscard]] QImage selected_source_row() const {
    auto& view = find<ui::ListingView>("Source");
    return view.viewport()->grab(view.row_rect(view.listing()->current.value())).toImage();
  }
};

TEST_F(Viewing, OpensOnTheWorstLine) {
  start_with(recorded("zoo.lanescope"));
  EXPECT_EQ(text_of("Kernel name"), "mandelbrot");
  EXPECT_THAT(text_of("Kernel details"), HasSubstr("blocks of 16×16"));
  EXPECT_EQ(find<QListView>("Kernels").model()->rowCount(), 12);
  EXPECT_THAT(marked_in("Source"), ElementsAre("76"));
  for (const char* pane : {"Source", "SASS"}) {
    const auto& view = find<ui::ListingView>(pane);
    EXPECT_TRUE(view.viewport()->rect().contains(view.row_rect(view.listing()->focus().value()))) << pane;
  }
}

TEST_F(Viewing, AClickOnSourceSelectsItsSassAndExplainsIt) {
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "calls_a");
  click_row("Source", "55");
  EXPECT_THAT(marked_in("SASS"), ElementsAre("0150", "0160", "0170", "0180"));
  click_row("Source", "54");
  EXPECT_THAT(activity(), AllOf(HasSubstr("zoo.cu:54"), HasSubstr("of 32 threads work"), HasSubstr("are inactive")));
  click_row("Source", "50");
  EXPECT_THAT(marked_in("SASS"), IsEmpty());
  EXPECT_THAT(activity(), HasSubstr("no code here"));
}

TEST_F(Viewing, AClickOnSassSelectsItsLineInWhicheverFile) {
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "inlined");
  auto& tabs = find<QTabBar>();
  EXPECT_TRUE(tabs.visibleRegion().contains(tabs.tabRect(1).center()));
  EXPECT_EQ(tabs.tabText(tabs.currentIndex()), "zoo_util.cuh");
  click_row("SASS", "0130");
  EXPECT_THAT(marked_in("Source"), ElementsAre("4"));
  click_row("SASS", "0000");
  EXPECT_EQ(tabs.tabText(tabs.currentIndex()), "zoo.cu");
  EXPECT_THAT(marked_in("Source"), ElementsAre("59"));
  QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(1).center());
  EXPECT_THAT(activity(), HasSubstr("zoo_util.cuh:8"));
}

TEST_F(Viewing, AKernelFromManyFilesHasAListOfThem) {
  Profile profile = zoo();
  Code& code = profile.kernels.at(0).code;
  profile.kernels.resize(1);
  for (std::uint32_t file = 2; file < 12; ++file) {
    profile.sources.push_back({"/p/part" + std::to_string(file) + ".cuh", "line\n"});
    code.locations.push_back({file, 1});
  }
  code.location[1] = static_cast<std::int32_t>(code.locations.size()) - 1;
  save_profile(profile, "p.lanescope");
  start_with("p.lanescope");
  EXPECT_FALSE(find<QTabBar>().isVisible());
  QTest::keyClick(&find("Source files"), Qt::Key_End);
  EXPECT_THAT(activity(), HasSubstr("part11.cuh:1"));
  click_row("SASS", "0000");
  EXPECT_EQ(find<QComboBox>("Source files").currentText(), "zoo.cu");
}

TEST_F(Viewing, TheInlineChainIsARowOfLinks) {
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "inlined");
  click_row("SASS", "0130");
  follow_link("zoo_util.cuh:9");
  EXPECT_THAT(marked_in("Source"), ElementsAre("9"));
  follow_link("zoo.cu:61");
  EXPECT_THAT(activity(), testing::StartsWith("zoo.cu:61"));
}

TEST_F(Viewing, ALineThatOnlyCallsInlinedCodeShowsThatCode) {
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "inlined");
  click_row("Source", "9");
  EXPECT_THAT(marked_in("SASS"), Contains("0130"));
  EXPECT_THAT(activity(), HasSubstr("of 32 threads work"));
}

TEST_F(Viewing, TheListOfFindingsAndTheKeyboardMoveTheSelection) {
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "uniform");
  click_entry("Findings", "Early exit");
  EXPECT_THAT(marked_in("Source"), ElementsAre("21"));
  click_entry("Findings", "Uneven loop");
  EXPECT_EQ(text_of("Kernel name"), "mandelbrot");
  QTest::keyClick(&find("Source"), Qt::Key_Up);
  EXPECT_THAT(marked_in("Source"), ElementsAre("75"));
  QTest::keyClick(&find("Source"), Qt::Key_Home);
  EXPECT_EQ(find<ui::ListingView>("Source").visible_positions().first, 0);
}

TEST_F(Viewing, ARedLineIsOneClickFromItsCauseWhichLinksBack) {
  start_with(recorded("flow.lanescope"));
  click_entry("Kernels", "one_long_thread");
  click_row("Source", "22");
  auto& panel = find<ui::ActivityView>();
  QTest::mouseClick(&panel, Qt::LeftButton, {}, panel.links().at(0).area.center());
  EXPECT_THAT(marked_in("Source"), ElementsAre("21"));
  const ui::Listing& source = *find<ui::ListingView>("Source").listing();
  EXPECT_TRUE(source.is_cause(20) && !source.is_cause(21));
  QTest::keyClick(&panel, Qt::Key_Return);
  EXPECT_THAT(marked_in("Source"), ElementsAre("22"));
}

TEST_F(Viewing, InlinedCodeCanBeShownAtItsCalls) {
  start_with(recorded("flow.lanescope"));
  click_entry("Kernels", "two_call_sites");
  EXPECT_THAT(marked_in("Source"), ElementsAre("176"));
  find<QCheckBox>("At callers").click();
  EXPECT_THAT(marked_in("Source"), ElementsAre("181"));
  click_row("Source", "180");
  EXPECT_THAT(activity(), Not(HasSubstr("inactive")));
}

TEST_F(Viewing, ACleanProgramHasNothingWorthFixing) {
  Profile profile = zoo();
  profile.kernels = {kernel_named(zoo(), "calls_b")};
  save_profile(profile, "p.lanescope");
  start_with("p.lanescope");
  EXPECT_THAT(find("Findings").accessibleDescription().toStdString(), HasSubstr("Nothing worth fixing"));
}

TEST_F(Viewing, ACsvOfNsightComputeOpensLikeAProfile) {
  start_with(recorded("zoo.ncu-with-cuda.csv"));
  EXPECT_THAT(text_of("Kernel details"), HasSubstr("device not recorded"));
  EXPECT_THAT(marked_in("Source"), ElementsAre("76"));
}

TEST_F(Viewing, LaunchesCanBeSeenByBlockShape) {
  Profile profile = zoo();
  profile.kernels = {kernel_named(zoo(), "partial_warp")};
  profile.kernels[0].shapes.push_back(kernel_named(zoo(), "uniform").shapes[0]);
  save_profile(profile, "p.lanescope");
  start_with("p.lanescope");
  EXPECT_THAT(text_of("Kernel details"), HasSubstr("efficiency 87.5%"));
  QTest::keyClick(&find("Block shape"), Qt::Key_Down);
  EXPECT_THAT(text_of("Kernel details"), AllOf(HasSubstr("blocks of 48 "), HasSubstr("efficiency 75.0%")));
}

TEST_F(Viewing, BarsShowTheCounts) {
  const ui::Theme theme = ui::Theme::light();
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "partial_warp");
  QImage row = selected_source_row();
  EXPECT_NEAR(share_of(row, theme.working) / share_of(row, theme.inactive), 3, 0.05);
  EXPECT_EQ(share_of(row, theme.predicated_off), 0);

  click_entry("Kernels", "predicated");
  row = selected_source_row();
  EXPECT_GT(share_of(row, theme.predicated_off), 0.01);
  EXPECT_EQ(share_of(row, theme.inactive), 0);
}

TEST_F(Viewing, AMemoryFindingSwitchesTheBarsToItsUnit) {
  const ui::Theme theme = ui::Theme::light();
  start_with(recorded("zoo.lanescope"));
  click_entry("Findings", "2-way bank conflict");
  EXPECT_TRUE(action("Shared").isChecked());
  EXPECT_THAT(activity(), AllOf(HasSubstr("zoo.cu:65"), HasSubstr("Stores take 2 wavefronts where 1 would do")));
  EXPECT_NEAR(share_of(selected_source_row(), theme.excess) / share_of(selected_source_row(), theme.working), 1, 0.05);
  press(Qt::CTRL | Qt::Key_3);
  EXPECT_THAT(activity(), AllOf(HasSubstr("zoo.cu:65"), HasSubstr("Coalesced")));
  click_action("Threads");
  EXPECT_THAT(activity(), HasSubstr("There is a 2-way bank conflict here"));
}

TEST_F(Viewing, LaunchShowsBudgetAndOccupancyAndIsExported) {
  start_with(in_project("resources/examples/blur.lanescope"));
  EXPECT_THAT(find("Launch").accessibleDescription().toStdString(),
              AllOf(HasSubstr("Issued again"), HasSubstr("limited by shared memory"), HasSubstr("achieved occupancy")));
  EXPECT_FALSE(find("SASS").isVisible());
  EXPECT_GT(share_of(export_as("launch.png"), ui::Theme::light().working), 0.03);
  find<QComboBox>("Order of kernels").setCurrentText("by time");
  EXPECT_EQ(find<QComboBox>("Order of kernels").currentText(), "by time");
  click_action("Threads");
  EXPECT_TRUE(find("SASS").isVisible());
}

TEST_F(Viewing, BothLanguagesAreHighlighted) {
  start_with(recorded("zoo.lanescope"));
  const auto coloured_words = [&](const char* pane, int row) {
    const ui::Listing& listing = *find<ui::ListingView>(pane).listing();
    std::vector<std::string> words;
    for (const auto& range : listing.formats(row, false))
      words.push_back(listing.text(row).mid(range.start, range.length).toStdString());
    return words;
  };
  EXPECT_THAT(coloured_words("Source", 10), testing::IsSupersetOf({"__global__", "void"}));
  EXPECT_THAT(coloured_words("Source", 11), Contains("threadIdx"));
  EXPECT_THAT(coloured_words("SASS", 0), testing::IsSupersetOf({"LDC", "0x28"}));
}

TEST_F(Viewing, WithoutLineInformationTheSassHasBarsAndTheRemedyIsGiven) {
  start_with(recorded("zoo-no-lines.lanescope"));
  EXPECT_THAT(text_of("Notices"), HasSubstr("add -lineinfo"));
  click_row("SASS", "0000");
  EXPECT_THAT(activity(), HasSubstr("All 32 threads work"));
}

TEST_F(Viewing, AKernelThatWasNotMeasuredSaysSo) {
  start_with(recorded("zoo-fault.lanescope"));
  click_entry("Kernels", "fault");
  EXPECT_THAT(text_of("Notices"), HasSubstr("a kernel faulted"));
  EXPECT_THAT(activity(), HasSubstr("Not measured"));
  EXPECT_FALSE(export_as("fault.png").isNull());
}

TEST_F(Viewing, AMissingSourceStillHasItsLinesAndItsNameStaysText) {
  Profile profile = zoo();
  profile.sources[0] = {"/src/<b>gone.cu"};
  save_profile(profile, "p.lanescope");
  start_with("p.lanescope");
  EXPECT_THAT(marked_in("Source"), ElementsAre("76"));
  EXPECT_THAT(text_of("Notices"), HasSubstr("/src/<b>gone.cu is not in the profile"));
  EXPECT_EQ(find<QLabel>("Notices").textFormat(), Qt::PlainText);
}

TEST_F(Viewing, ALocatedSourceBringsItsNeighboursAndIsRemembered) {
  Profile profile = zoo();
  profile.sources[0] = {"/cluster/me/data/zoo.cu"};
  profile.sources[1] = {"/cluster/me/data/zoo_util.cuh"};
  save_profile(profile, "p.lanescope");
  start_with("p.lanescope");
  QTest::mouseClick(&find("Locate file"), Qt::LeftButton);
  choose_file(in_project("tests/data/zoo.cu"));
  wait_until([&] { return text_of("Notices").contains("may differ"); });
  const auto selected_text = [&] {
    const ui::Listing& source = *find<ui::ListingView>("Source").listing();
    return source.text(source.current.value()).toStdString();
  };
  EXPECT_THAT(selected_text(), HasSubstr("while (k < limit"));

  window_.reset();
  start_with("p.lanescope");
  click_entry("Kernels", "inlined");
  EXPECT_THAT(selected_text(), HasSubstr("while (n != 1)"));
}

TEST_F(Viewing, ADamagedFileIsNamedAndTheOpenProfileStays) {
  start();
  drop(recorded("zoo.lanescope"));
  wait_for_profile();
  replace_file("cut.lanescope", read_start_of(recorded("zoo.lanescope"), 3000));
  click_action("Open…");
  choose_file("cut.lanescope");
  wait_until([&] { return find("Error").isVisible(); });
  EXPECT_THAT(text_of("Error"), HasSubstr("cut.lanescope is damaged"));
  EXPECT_EQ(text_of("Kernel name"), "mandelbrot");
}

TEST_F(Viewing, WithoutAGpuTheStartPageSaysWhyAndOffersTheExamples) {
  fake_the_gpu();
  set_variable("FAKE_DRIVER_HAS_NO_GPU", "1");
  for (const ui::Example& example : ui::examples()) {
    start();
    wait_until([&] { return !text_of("System notice").empty(); });
    EXPECT_THAT(text_of("System notice"), HasSubstr("through SSH. The NVIDIA driver finds no GPU"));
    QTest::mouseClick(&find(example.title), Qt::LeftButton);
    wait_for_profile();
    EXPECT_GT(find<QListView>("Findings").model()->rowCount(), 0);
    EXPECT_EQ(text_of("Notices"), "");

    const SourceFile source = ui::open_profile(example.path)->profile.sources.at(0);
    EXPECT_EQ(source.bytes, read_file(in_project("resources/examples") / fs::path(source.path).filename()))
        << "run scripts/record-examples";
  }
}

}  // namespace
}  // namespace lanescope::test
