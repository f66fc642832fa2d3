#include <QInputDialog>

#include "core/profile/profile_file.hpp"
#include "core/support/text.hpp"
#include "tests/ui/window_driver.hpp"

namespace lanescope::test {
namespace {

class ComparingInWindow : public WindowDriver {
 protected:
  [[nodiscard]] std::string summary() const {
    wait_until([&] { return find("Summary").isVisible(); });
    return find("Summary").accessibleDescription().toStdString();
  }
  [[nodiscard]] const ui::Listing* pane(const char* name) const { return find<ui::ListingView>(name).listing(); }
};

TEST_F(ComparingInWindow, ShowsPairedLinesAndExportsThem) {
  start_with(in_project("resources/examples/fixed/spmv.lanescope"));
  click_action("Compare…");
  choose_file(in_project("resources/examples/spmv.lanescope"));
  EXPECT_THAT(summary(), testing::ContainsRegex("Time: −[0-9.]+% better"));
  click_row("Before", "25");
  EXPECT_EQ(pane("After")->label(pane("After")->current.value()), "26");
  EXPECT_THAT(marked_in("Before"), ElementsAre("17", "24", "27"));

  click_action("Export…");
  choose_file("both.png");
  EXPECT_GT(share_of(QImage("both.png"), ui::Theme::light().inactive), 0.001);
  click_action("Compare");
  EXPECT_TRUE(find("SASS").isVisible());
}

TEST_F(ComparingInWindow, TakesKernelsThatAreMissingUnmeasuredOrWithoutLines) {
  for (const char* baseline : {"zoo-no-lines", "zoo-fault", "flow"}) {
    start();
    window_->open_beside(recorded("zoo.lanescope"), recorded(std::string(baseline) + ".lanescope"));
    EXPECT_THAT(summary(), Not(IsEmpty()));
    for (int row = 0; row < find<QListView>("Changes").model()->rowCount(); ++row) {
      QTest::keyClick(&find("Changes"), Qt::Key_Down);
      click_action(row % 2 == 0 ? "Global" : "Threads");
      EXPECT_FALSE(window_->grab().isNull());
    }
  }
}

TEST_F(ComparingInWindow, TakesTwoKernelsOfOneProfile) {
  start_with(recorded("zoo.lanescope"));
  click_entry("Kernels", "uniform");
  click_action("Compare with another kernel…");
  find<QInputDialog>().findChild<QComboBox*>()->setCurrentText("if_else");
  find<QInputDialog>().accept();
  EXPECT_THAT(summary(), testing::StartsWith("if_else → uniform: better"));

  const std::string zoo = recorded("zoo.lanescope");
  ASSERT_EQ(shell(shell_words({"lanescope", "export", zoo, "--baseline", zoo, "--old-kernel", "if_else", "--kernel",
                               "uniform", "-o", "two.svg"}))
                .err,
            "");
  EXPECT_THAT(read_file("two.svg"), HasSubstr("if_else → uniform"));
}

TEST_F(ComparingInWindow, IsOneClickAwayAfterRunAgain) {
  fake_the_gpu();
  start();
  window_->record({"./replay"});
  wait_for_profile();
  click_action("Run again");
  wait_for_profile();
  click_action("Compare");
  EXPECT_THAT(summary(), testing::ContainsRegex("^[a-z_]+: same"));
}

TEST_F(ComparingInWindow, TheCommandLineExportsTheSamePicture) {
  const std::string examples = in_project("resources/examples");
  ASSERT_EQ(shell("lanescope export '" + examples + "/fixed/spmv.lanescope' --baseline '" + examples +
                  "/spmv.lanescope' -o both.svg")
                .err,
            "");
  EXPECT_THAT(read_file("both.svg"),
              AllOf(HasSubstr("Before: spmv.cu"), HasSubstr("__shfl_down_sync"), HasSubstr("better")));

  const std::string command = shell_words({"lanescope", "export", examples + "/fixed/spmv.lanescope", "--baseline",
                                           examples + "/spmv.lanescope", "-o", "part.svg", "--lines", "spmv.cu:24-27"});
  ASSERT_EQ(shell(command + " --note 'spmv.cu:25=A warp shares a row' --without header").err, "");
  const std::string svg = read_file("part.svg");
  EXPECT_THAT(svg.substr(svg.find("</desc>")),
              AllOf(HasSubstr("A warp shares a row"), Not(HasSubstr("blockIdx")), Not(HasSubstr("better"))));
  EXPECT_THAT(shell(command + " --note spmv.cu:17=Elsewhere").err, HasSubstr("would not be in the picture"));
}

}  // namespace
}  // namespace lanescope::test
