#include <QClipboard>
#include <QGuiApplication>
#include <QInputDialog>
#include <QTextBrowser>
#include <random>

#include "core/profile/profile_file.hpp"
#include "tests/ui/window_driver.hpp"

namespace lanescope::test {
namespace {

class Navigating : public WindowDriver {
 protected:
  Navigating() { start_with(recorded("zoo.lanescope")); }

  void find_text(const QString& text, Qt::KeyboardModifiers keys = {}) const {
    press(Qt::CTRL | Qt::Key_F);
    type_into("Find", text);
    QTest::keyClick(&find("Find"), Qt::Key_Return, keys);
  }
  [[nodiscard]] const ui::Listing& sass() const { return *find<ui::ListingView>("SASS").listing(); }
};

TEST_F(Navigating, FindsTextLinesAndOffsets) {
  find_text("FLOAT T");
  EXPECT_THAT(marked_in("Source"), ElementsAre("77"));
  find_text("float", Qt::ShiftModifier);
  EXPECT_THAT(marked_in("Source"), ElementsAre("74"));
  find_text(":82");
  EXPECT_THAT(marked_in("Source"), ElementsAre("82"));
  find_text(":0x400");
  EXPECT_THAT(activity(), HasSubstr("0400 @!P0 BRA"));
  find_text("stg.e");
  EXPECT_THAT(activity(), HasSubstr("STG.E"));
  for (const char* missing : {"nowhere", ":9999", ":0x404"}) {
    find_text(missing);
    EXPECT_EQ(text_of("Find result"), "Not found") << missing;
  }
}

TEST_F(Navigating, BackAndForwardRetraceTheWay) {
  click_entry("Kernels", "inlined");
  click_row("SASS", "0000");
  press(Qt::ALT | Qt::Key_Left);
  EXPECT_THAT(activity(), HasSubstr("zoo_util.cuh:8"));
  press(Qt::ALT | Qt::Key_Left);
  press(Qt::ALT | Qt::Key_Left);
  EXPECT_THAT(activity(), HasSubstr("zoo.cu:76"));
  press(Qt::ALT | Qt::Key_Right);
  EXPECT_EQ(text_of("Kernel name"), "inlined");
}

TEST_F(Navigating, TheListsCanBeFilteredAndSorted) {
  const auto first_in = [&](const char* list) { return find<QListView>(list).model()->index(0, 0).data().toString(); };
  type_into("Filter", "CALLS");
  EXPECT_EQ(find<QListView>("Kernels").model()->rowCount(), 2);
  EXPECT_EQ(text_of("Kernel name"), "mandelbrot");
  click_entry("Kernels", "calls_b");
  EXPECT_EQ(text_of("Kernel name"), "calls_b");

  type_into("Filter", "");
  find<QComboBox>("Order of kernels").setCurrentText("by name");
  EXPECT_EQ(first_in("Kernels"), "calls_a");
  find<QComboBox>("Order of kernels").setCurrentText("by efficiency");
  EXPECT_EQ(first_in("Kernels"), "early_exit");
  EXPECT_EQ(find<QListView>("Kernels").currentIndex().data(), "calls_b");
  find<QComboBox>("Order of findings").setCurrentText("by share of kernel");
  EXPECT_EQ(first_in("Findings"), "Early exit");
  click_entry("Findings", "Early exit");
  EXPECT_EQ(text_of("Kernel name"), "early_exit");
}

TEST_F(Navigating, HoveringOverARowOutlinesItsPartnersAndSelectsNothing) {
  click_entry("Kernels", "uneven_loop");
  auto& source = find<ui::ListingView>("Source");
  auto& other = find<ui::ListingView>("SASS");
  const auto is_outlined = [](ui::ListingView& pane, int row) {
    return share_of(pane.viewport()->grab(pane.row_rect(row)).toImage(), ui::Theme::light().hover) > 0;
  };
  QTest::mouseMove(window_->windowHandle(), source.viewport()->mapTo(window_.get(), source.row_rect(48).center()));
  EXPECT_TRUE(is_outlined(other, 0xe));
  EXPECT_FALSE(is_outlined(other, 0x1));
  QTest::mouseMove(window_->windowHandle(), other.viewport()->mapTo(window_.get(), other.row_rect(0xe).center()));
  EXPECT_TRUE(is_outlined(source, 48));
  EXPECT_THAT(marked_in("Source"), ElementsAre("48"));
  QTest::mouseMove(window_->windowHandle(), {5, 5});
  EXPECT_FALSE(is_outlined(source, 48));
}

TEST_F(Navigating, ColdStretchesFoldAndOpenWhenTheyAreNeeded) {
  const auto source = [&]() -> const ui::Listing& { return *find<ui::ListingView>("Source").listing(); };
  EXPECT_EQ(source().describe(*source().folds.around(0)), "68 lines that this kernel did not run");
  EXPECT_EQ(source().folds.around(75), nullptr);
  find_text(":120");
  EXPECT_EQ(source().folds.around(119), nullptr);
  EXPECT_EQ(source().positions(), source().size() - 67);
  press(Qt::CTRL | Qt::Key_K);
  EXPECT_EQ(source().positions(), source().size());
  EXPECT_THAT(marked_in("Source"), ElementsAre("120"));
}

TEST(Folds, PositionsAndRowsAgree) {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    std::vector<ui::Fold> stretches;
    for (int row = random() % 3; row < 60; row += stretches.back().rows.count + random() % 5) {
      stretches.push_back({{row, static_cast<int>(1 + random() % 9)}});
    }
    ui::Folds folds(stretches);
    folds.open(random() % 60);
    for (int row = 0, position = 0; row < 80; ++position) {
      const int count = folds.around(row) == nullptr ? 1 : folds.around(row)->rows.count;
      ASSERT_EQ(folds.row_at(position), row);
      ASSERT_EQ(folds.rows_at({position, 1}).count, count);
      for (const int end = row + count; row < end; ++row) ASSERT_EQ(folds.position_of(row), position);
    }
  }
}

TEST_F(Navigating, ChosenColumnsAreShownCopiedAndRemembered) {
  find<QAction>("inactive").trigger();
  find<QAction>("warp_instructions").trigger();
  window_.reset();
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "partial_warp");
  click_row("SASS", "0000");
  press(Qt::CTRL | Qt::Key_C);
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), HasSubstr("\t24 of 32\t8\t64\t"));
}

TEST_F(Navigating, TheEditorIsAskedForOnceAndGetsFileAndLine) {
  write_script("my editor", R"(printf '%s\n' "$@" >draft; mv draft opened)");
  fs::copy_file(in_project("tests/data/zoo.cu"), "zoo.cu");
  Profile profile = zoo();
  profile.sources[0].path = "/nowhere/zoo.cu";
  save_profile(profile, "p.lanescope");
  start_with("p.lanescope");
  press(Qt::Key_F4);
  find<QInputDialog>().setTextValue(R"("./my editor" +%l %f)");
  find<QInputDialog>().accept();
  EXPECT_THAT(text_of("Error"), HasSubstr("/nowhere/zoo.cu is not on this machine"));
  ui::Preferences().add_path_mapping({"/nowhere", fs::current_path()});
  press(Qt::Key_F4);
  wait_until([] { return fs::exists("opened"); });
  EXPECT_EQ(read_file("opened"), "+76\n" + fs::absolute("zoo.cu").string() + '\n');
}

TEST_F(Navigating, EveryOpcodeThatRanHasATooltip) {
  for (const Kernel& kernel : zoo().kernels) {
    click_entry("Kernels", ui::qt(kernel.symbol));
    const ui::ListingPainter painter(sass(), ui::Theme::light());
    for (int row = 0; row < sass().size(); ++row) {
      EXPECT_EQ(painter.tooltip(row, 2000).isEmpty(), sass().label(row).isEmpty()) << sass().text(row).toStdString();
    }
  }
}

TEST_F(Navigating, ZoomColoursAndRecentFilesAreRemembered) {
  const auto row_height = [&] { return find<ui::ListingView>("SASS").row_rect(0).height(); };
  const int usual = row_height();
  for (int step = 0; step < 3; ++step) press(Qt::CTRL | Qt::Key_Equal);
  find<QAction>("Dark").trigger();
  window_.reset();
  ui::set_code_zoom(0);
  start_with(recorded("flow.lanescope"));
  EXPECT_GT(row_height(), usual);
  EXPECT_GT(share_of(window_->grab().toImage(), ui::Theme::night().background), 0.3);
  EXPECT_THAT(ui::Preferences().recent_files(),
              ElementsAre(ui::qt(recorded("flow.lanescope").string()), ui::qt(recorded("zoo.lanescope").string())));
}

TEST_F(Navigating, HotRowsComeInTheOrderOfTheirLosses) {
  press(Qt::Key_F8);
  EXPECT_THAT(marked_in("Source"), ElementsAre("77"));
  press(Qt::SHIFT | Qt::Key_F8);
  EXPECT_THAT(marked_in("Source"), ElementsAre("76"));
}

TEST_F(Navigating, TheFirstStepToAHotRowGoesToTheWorstAndTheCodeHasTheFocus) {
  start_with(in_project("resources/examples/spmv.lanescope"));
  EXPECT_EQ(window_->focusWidget(), &find("Source"));
  EXPECT_THAT(marked_in("Source"), ElementsAre("24"));
  press(Qt::Key_F8);
  EXPECT_THAT(marked_in("Source"), ElementsAre("25"));
  EXPECT_THAT(find("Source").accessibleDescription().toStdString(), testing::StartsWith("25 55.6% "));
  press(Qt::Key_F8);
  EXPECT_THAT(marked_in("Source"), ElementsAre("24"));
}

TEST_F(Navigating, AClickOnARegisterMarksWhereItIsSetAndUsed) {
  start_with(in_project("resources/examples/spmv.lanescope"));
  click_row("SASS", "0290");  // FFMA R11, R4, R10, R11
  auto& pane = find<ui::ListingView>("SASS");
  const int row = pane.listing()->current.value();
  const ui::ListingPainter painter(*pane.listing(), ui::Theme::light());
  QPoint point = pane.row_rect(row).topLeft() + QPoint(0, 4);
  while (painter.letter_at(row, point.x()) <= pane.listing()->text(row).indexOf("R10")) ++point.rx();
  QTest::mouseClick(pane.viewport(), Qt::LeftButton, {}, point);
  EXPECT_THAT(marked_in("SASS"), ElementsAre("0200", "0290"));

  click_action("Live registers");
  EXPECT_EQ(pane.listing()->columns.back().text(row).toStdString(), "13");
  click_row("SASS", "0200");
  EXPECT_EQ(pane.listing()->columns.back().text(pane.listing()->current.value()).toStdString(), "▲ 15");
}

TEST_F(Navigating, AListShowsTheFigureThatItIsSortedBy) {
  const auto first_figure = [&](const char* name) {
    const auto& list = find<ui::BarList>(name);
    return list.entry_at(list.model()->index(0, 0)).figure(list.order()).toStdString();
  };
  find<QComboBox>("Order of kernels").setCurrentText("by instructions");
  EXPECT_EQ(first_figure("Kernels"), "1,500,229");
  EXPECT_EQ(first_figure("Findings"), "20%, major");
  find<QLineEdit>("Filter").setText("bank conflict");
  EXPECT_EQ(first_figure("Findings"), "negligible") << "whatever its share of the program's few wavefronts";
}

TEST_F(Navigating, AFindingsPartsAppearOnAClick) {
  start_with(recorded("irregular.lanescope"));
  const QAbstractItemModel& list = *find<QListView>("Findings").model();
  const int closed = list.rowCount();
  click_entry("Findings", "A run for each thread");
  EXPECT_EQ(list.rowCount(), closed + 3);
  click_entry("Findings", "irregular.cu:77");
  EXPECT_THAT(marked_in("Source"), ElementsAre("77"));
}

TEST_F(Navigating, TheListsAndAPaneCanBeHiddenAndMatchesAreCounted) {
  press(Qt::Key_F9);
  click_action("SASS only");
  EXPECT_FALSE(find("Findings").isVisible() || find("Source").isVisible());
  click_action("Source and SASS");
  start_with(in_project("resources/examples/spmv.lanescope"));
  press(Qt::CTRL | Qt::Key_F);
  type_into("Find", "row_start");
  QTest::keyClick(&find("Find"), Qt::Key_Return);
  EXPECT_THAT(text_of("Find result"), testing::MatchesRegex("[0-9] of [0-9] lines"));
  click_action("Keys");
  EXPECT_THAT(find<QTextBrowser>("Keys").toPlainText().toStdString(), HasSubstr("F8\nNext hot row"));
}

TEST_F(Navigating, ARangeShowsItsTotalsAndIsCopiedAsText) {
  click_entry("Kernels", "uneven_loop");
  QTest::keyClick(&find("Source"), Qt::Key_Down, Qt::ShiftModifier);
  EXPECT_THAT(activity(), AllOf(HasSubstr("zoo.cu:48–49"), HasSubstr("1,304 warp instructions")));
  press(Qt::CTRL | Qt::Key_C);
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
              testing::EndsWith("\n49\t18.9%\t17.0 of 32\t    v = v * 0.5f + 1.0f;\n"));
}

TEST_F(Navigating, RepeatedClicksStepThroughALinesSass) {
  click_entry("Kernels", "uneven_loop");
  std::vector<std::string> shown;
  for (int click = 0; click < 3; ++click) {
    click_row("Source", "49");
    shown.push_back(sass().label(sass().focus().value()).toStdString());
  }
  EXPECT_THAT(shown, ElementsAre("00e0", "0090", "00e0"));
}

TEST_F(Navigating, JumpsThatRanHaveArrowsWhichShareNoLane) {
  click_entry("Kernels", "if_else");
  const std::vector<ui::BranchArrow>& arrows = sass().arrows;
  EXPECT_EQ(std::ranges::count(arrows, true, &ui::BranchArrow::is_divergent), 1);
  EXPECT_EQ(sass().label(arrows.back().from), "00b0");
  for (int row = 0; row < sass().size(); ++row) {
    std::set<int> lanes;
    for (const ui::BranchArrow& arrow : arrows) {
      if ((row - arrow.from) * (row - arrow.to) > 0) continue;
      EXPECT_TRUE(lanes.insert(arrow.lane).second) << row;
    }
  }
  press(Qt::CTRL | Qt::Key_K);
  EXPECT_GT(
      share_of(find<ui::ListingView>("Source").verticalScrollBar()->grab().toImage(), ui::Theme::light().inactive), 0);
}

TEST_F(Navigating, TheExportsPreviewFollowsItsChoicesAndGoesToTheClipboard) {
  click_action("Export…");
  const auto preview = [&] { return find<QLabel>("Preview").pixmap().size(); };
  const QSize both = preview();
  find<QComboBox>("Panes").setCurrentText("SASS only");
  EXPECT_LT(preview().width(), both.width());
  find<QComboBox>("Panes").setCurrentText("Source only");
  find<QComboBox>("Rows").setCurrentText("The selection");
  const QSize selection = preview();
  EXPECT_LT(selection.height(), both.height() / 2);
  find<QSpinBox>("PNG size").setValue(3);
  QTest::mouseClick(&find("Copy picture"), Qt::LeftButton);
  EXPECT_EQ(QGuiApplication::clipboard()->image().size(), selection * 3 / 2);
}

}  // namespace
}  // namespace lanescope::test
