#include <QDialogButtonBox>
#include <QInputDialog>
#include <QListWidget>
#include <QMessageBox>

#include "core/profile/profile_file.hpp"
#include "tests/ui/window_driver.hpp"

namespace lanescope::test {
namespace {

class Notes : public WindowDriver {
 protected:
  Notes() { save_profile(zoo(), "p.lanescope"); }

  void write_note(const QString& text) const {
    press(Qt::CTRL | Qt::Key_N);
    find<QInputDialog>().setTextValue(text);
    find<QInputDialog>().accept();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  void answer(QMessageBox::StandardButton button) const {
    wait_until([&] { return window_->findChild<QMessageBox*>() != nullptr; });
    find<QMessageBox>().button(button)->click();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  [[nodiscard]] std::string shown() const { return find("Notes").accessibleDescription().toStdString(); }
  static std::vector<Note> saved() { return load_profile("p.lanescope").notes; }
};

TEST_F(Notes, OnLinesRangesAndInstructionsAreSavedAtOnceAndCanBeUndone) {
  start_with("p.lanescope");
  write_note("<b>one</b>");
  click_row("Source", "75");
  click_row("Source", "78", Qt::ShiftModifier);
  write_note("range");
  click_row("SASS", "0400");
  write_note("jump");
  EXPECT_EQ(shown(), "zoo.cu:76: <b>one</b>\nzoo.cu:75–78: range\nSASS 0400: jump");
  EXPECT_EQ(find<ui::ListingView>("Source").listing()->callout_lanes, 2);
  EXPECT_EQ(saved().size(), 3U);

  write_note("");
  EXPECT_EQ(saved().size(), 2U);
  press(Qt::CTRL | Qt::Key_Z);
  EXPECT_EQ(saved().size(), 3U);
  EXPECT_EQ(load_profile("p.lanescope").kernels, zoo().kernels);
  start_with("p.lanescope");
  EXPECT_THAT(shown(), HasSubstr("SASS 0400: jump"));
}

TEST_F(Notes, AFindingBecomesOneBesideWhatWasWritten) {
  start_with("p.lanescope");
  write_note("Mine.");
  click_row("Source", "80");
  press(Qt::CTRL | Qt::SHIFT | Qt::Key_N);
  EXPECT_THAT(shown(), testing::StartsWith("zoo.cu:76: Mine.\nThe threads of a warp leave this loop"));
}

TEST_F(Notes, NeverGoIntoAFileThatHasChangedAndAreNotDroppedUnasked) {
  start_with("p.lanescope");
  const std::string other = read_file(recorded("flow.lanescope"));
  replace_file("p.lanescope", other);
  write_note("keep me");
  EXPECT_THAT(text_of("Error"), HasSubstr("has changed since it was opened"));
  EXPECT_EQ(read_file("p.lanescope"), other);

  window_->open("p.lanescope");
  answer(QMessageBox::Cancel);
  EXPECT_THAT(shown(), HasSubstr("keep me"));
  window_->close();
  answer(QMessageBox::Save);
  EXPECT_TRUE(window_->isVisible());
  choose_file("kept.lanescope");
  wait_until([&] { return !window_->isVisible(); });
  EXPECT_EQ(load_profile("kept.lanescope").notes.at(0).text, "keep me");
}

TEST_F(Notes, GoIntoACopyToShareThatLeavesSourcesOut) {
  start_with("p.lanescope");
  write_note("look");
  find<QAction>("Share").trigger();
  QTest::mouseClick(&find("Tick none"), Qt::LeftButton);
  find<QListWidget>("Sources").item(1)->setCheckState(Qt::Checked);
  QTest::mouseClick(&find("Save a copy"), Qt::LeftButton);
  choose_file("copy.lanescope");
  const Profile copy = load_profile("copy.lanescope");
  EXPECT_TRUE(!copy.sources[0].bytes && copy.sources[1].bytes);
  EXPECT_EQ(copy.notes.at(0).text, "look");
  EXPECT_EQ(load_profile("p.lanescope").sources, zoo().sources);
}

TEST_F(Notes, ReachAFileWhoseNameIsNotInUtf8) {
  const fs::path latin1 = "gr\xf6\xdf e.lanescope";
  fs::rename("p.lanescope", latin1);
  start_with(latin1);
  write_note("mine");
  EXPECT_EQ(load_profile(latin1).notes.size(), 1U);
}

TEST_F(Notes, SaveAsAsksBeforeItReplacesAFileWhoseEndingWasNotTyped) {
  start_with(ui::examples().front().path);
  for (const auto button : {QMessageBox::No, QMessageBox::Yes}) {
    press(Qt::CTRL | Qt::Key_S);
    choose_file("p");
    answer(button);
    wait_until([&] { return button == QMessageBox::No || window_->windowTitle().startsWith("p.lanescope"); });
    EXPECT_EQ(load_profile("p.lanescope").kernels == zoo().kernels, button == QMessageBox::No);
  }
  write_note("goes there now");
  EXPECT_EQ(saved().size(), 1U);
}

TEST_F(Notes, OnAnExampleCanBeGivenUp) {
  start_with(ui::examples().front().path);
  write_note("mine");
  EXPECT_TRUE(window_->isWindowModified());
  window_->open("p.lanescope");
  answer(QMessageBox::Discard);
  EXPECT_EQ(text_of("Kernel name"), "mandelbrot");
  EXPECT_EQ(shown(), "");
}

}  // namespace
}  // namespace lanescope::test
