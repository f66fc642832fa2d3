#include "tests/ui/window_driver.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QScrollBar>
#include <QToolBar>

namespace lanescope::test {

void WindowDriver::start() {
  window_ = std::make_unique<ui::MainWindow>();
  window_->resize(1440, 860);
  window_->show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(window_.get()));
  for (QAbstractItemView* list : window_->findChildren<ui::BarList*>()) {
    for (QAbstractItemModel* model : {list->model(), static_cast<QAbstractProxyModel*>(list->model())->sourceModel()}) {
      new QAbstractItemModelTester(model, QAbstractItemModelTester::FailureReportingMode::Fatal, list);
    }
  }
}

void WindowDriver::start_with(const fs::path& profile) {
  start();
  window_->open(profile);
  wait_for_profile();
}

QAction& WindowDriver::action(const QString& text) const {
  QList<QAction*> actions = find<QToolBar>().actions();
  for (const QMenu* menu : window_->findChildren<QMenu*>()) actions += menu->actions();
  const auto found = std::ranges::find_if(actions, [&](QAction* each) { return each->text().remove('&') == text; });
  if (found == actions.end()) throw std::runtime_error("The window has no action " + text.toStdString());
  return **found;
}

std::string WindowDriver::text_of(const QString& label) const {
  return find(label).isVisible() ? find<QLabel>(label).text().toStdString() : "";
}

std::string WindowDriver::activity() const { return find("Thread activity").accessibleDescription().toStdString(); }

std::vector<std::string> WindowDriver::marked_in(const QString& pane) const {
  const ui::Listing& listing = *find<ui::ListingView>(pane).listing();
  std::vector<std::string> labels;
  labels.reserve(listing.related.size());
  for (const int row : listing.related) labels.push_back(listing.label(row).toStdString());
  return labels;
}

void WindowDriver::wait_until(const std::function<bool()>& condition) {
  if (!QTest::qWaitFor(condition, 60'000)) throw std::runtime_error("The window did not get there in a minute.");
  QCoreApplication::processEvents();
}

void WindowDriver::wait_for_profile() const {
  wait_until([&] { return find("Kernels").isVisible() || find("Error").isVisible() || find("Failure").isVisible(); });
  ASSERT_EQ(text_of("Error") + text_of("Failure"), "");
}

void WindowDriver::click_action(const QString& text) const {
  QWidget* button = find<QToolBar>().widgetForAction(&action(text));
  button != nullptr ? QTest::mouseClick(button, Qt::LeftButton) : action(text).trigger();
}

void WindowDriver::click_entry(const QString& list, const QString& title) const {
  auto& view = find<QListView>(list);
  const QModelIndexList found =
      view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, title, 1, Qt::MatchExactly);
  ASSERT_FALSE(found.empty()) << title.toStdString();
  view.scrollTo(found[0]);
  QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(found[0]).center());
  QCoreApplication::processEvents();
}

void WindowDriver::press(QKeyCombination keys) const {
  window_->activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(window_.get()));
  QTest::keySequence(window_.get(), keys);
  QCoreApplication::processEvents();
}

void WindowDriver::click_row(const QString& pane, const QString& label, Qt::KeyboardModifiers keys) const {
  auto& view = find<ui::ListingView>(pane);
  int row = 0;
  while (row < view.listing()->size() && view.listing()->label(row) != label) ++row;
  ASSERT_LT(row, view.listing()->size()) << label.toStdString();
  const auto click = [&] {
    const int position = view.listing()->folds.position_of(row);
    if (!view.visible_positions().contains(position)) view.verticalScrollBar()->setValue(position);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, keys, view.row_rect(row).center());
  };
  if (view.listing()->folds.around(row) != nullptr) click();
  click();
  QCoreApplication::processEvents();
}

void WindowDriver::follow_link(const std::string& text) const {
  auto& panel = find<ui::ActivityView>();
  const std::vector<ui::PlacedLink> links = panel.links();
  const auto found = std::ranges::find(links, text, [](const ui::PlacedLink& placed) { return placed.link->text; });
  ASSERT_NE(found, links.end()) << text;
  QTest::mouseClick(&panel, Qt::LeftButton, {}, found->area.center());
}

void WindowDriver::drop(const fs::path& file) const {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(ui::qt(fs::absolute(file).string()))});
  QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window_.get(), &enter);
  ASSERT_TRUE(enter.isAccepted());
  QDropEvent dropped({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window_.get(), &dropped);
}

void WindowDriver::type_into(const QString& field, const QString& text) const {
  QTest::keyClick(&find(field), Qt::Key_A, Qt::ControlModifier);
  QTest::keyClick(&find(field), Qt::Key_Delete);
  QTest::sendKeyEvent(QTest::Click, &find(field), Qt::Key_unknown, text, {});
}

void WindowDriver::press_record() const {
  auto* buttons = find<ui::RecordDialog>().findChild<QDialogButtonBox*>();
  QTest::mouseClick(buttons->button(QDialogButtonBox::Ok), Qt::LeftButton);
}

void WindowDriver::choose_file(const fs::path& path) const {
  type_into("fileNameEdit", ui::qt(fs::absolute(path).string()));
  static_cast<QDialog&>(find<QFileDialog>()).accept();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

QImage WindowDriver::export_as(const fs::path& path) const {
  click_action("Export…");
  QTest::mouseClick(&find("Save picture"), Qt::LeftButton);
  choose_file(path);
  wait_until([&] { return window_->findChild<QWidget*>("Preview") == nullptr; });
  return QImage(ui::qt(path.string()));
}

double share_of(const QImage& picture, const QColor& color) {
  const QImage pixels = picture.convertToFormat(QImage::Format_RGB32);
  const std::span all(reinterpret_cast<const QRgb*>(pixels.constBits()), pixels.sizeInBytes() / sizeof(QRgb));
  return Counts::ratio(std::ranges::count(all, color.rgb()), all.size());
}

}  // namespace lanescope::test

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const lanescope::TemporaryFolder home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"}) qputenv(variable, home.path().c_str());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");  // the offscreen plugin warns of all that it cannot do
  qunsetenv("QT_QPA_PLATFORMTHEME");
  const QApplication application(argc, argv);
  return RUN_ALL_TESTS();
}
