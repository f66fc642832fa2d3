#include <QClipboard>
#include <QGuiApplication>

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

TEST_F(Navigating, TheListsCanBeFiltered) {
  type_into("Filter", "CALLS");
  const auto& kernels = find<QListView>("Kernels");
  int shown = 0;
  for (int row = 0; row < 12; ++row) shown += static_cast<int>(!kernels.isRowHidden(row));
  EXPECT_EQ(shown, 2);
  click_entry("Kernels", "calls_b");
  EXPECT_EQ(text_of("Kernel name"), "calls_b");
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
  const std::vector<ui::JumpArrow>& arrows = sass().arrows;
  EXPECT_EQ(std::ranges::count(arrows, true, &ui::JumpArrow::is_divergent), 1);
  EXPECT_EQ(sass().label(arrows.back().from), "00b0");
  for (int row = 0; row < sass().size(); ++row) {
    std::set<int> lanes;
    for (const ui::JumpArrow& arrow : arrows) {
      if ((row - arrow.from) * (row - arrow.to) > 0) continue;
      EXPECT_TRUE(lanes.insert(arrow.lane).second) << row;
    }
  }
  EXPECT_GT(
      share_of(find<ui::ListingView>("Source").verticalScrollBar()->grab().toImage(), ui::Theme::light().inactive), 0);
}

TEST_F(Navigating, TheExportsPreviewFollowsItsChoicesAndGoesToTheClipboard) {
  click_action("Export…");
  const auto preview = [&] { return find<QLabel>("Preview").pixmap().size(); };
  const QSize both = preview();
  find<QComboBox>("Panes").setCurrentText("SASS");
  EXPECT_LT(preview().width(), both.width());
  find<QComboBox>("Panes").setCurrentText("Source");
  find<QComboBox>("Rows").setCurrentText("The selection");
  const QSize selection = preview();
  EXPECT_LT(selection.height(), both.height() / 2);
  find<QSpinBox>("PNG size").setValue(3);
  QTest::mouseClick(&find("Copy picture"), Qt::LeftButton);
  EXPECT_EQ(QGuiApplication::clipboard()->image().size(), selection * 3 / 2);
}

}  // namespace
}  // namespace lanescope::test
