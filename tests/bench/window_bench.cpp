// Times each action of the real window, until the frame that shows its result is drawn.
//   lanescope-bench [BENCHMARK OPTIONS] PROFILE...
//   lanescope-bench --save FOLDER      writes synthetic profiles to time it, and whole commands, on
#include <benchmark/benchmark.h>

#include <QApplication>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QScrollBar>
#include <QTest>
#include <QToolBar>
#include <format>
#include <random>

#include "core/profile/profile_file.hpp"
#include "tests/bench/synthetic_profile.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/window/main_window.hpp"

namespace lanescope::test {
namespace {

// A window on a copy of a profile, since notes go to the file.
class User {
 public:
  explicit User(const fs::path& profile) {
    fs::copy_file(profile, copy_);
    window_.resize(1440, 860);
    window_.show();
    open();
  }

  void open() {
    const std::shared_ptr<const ui::KernelScene> earlier = find<ui::KernelView>().scene();
    window_.open(copy_);
    wait_until([&] { return find<ui::KernelView>().scene() != earlier; });
  }

  void scroll() {
    for (const char* name : {"Source", "SASS"}) {
      QScrollBar& bar = *find<ui::ListingView>(name).verticalScrollBar();
      bar.setValue((bar.value() + 3) % (bar.maximum() + 1));
    }
  }

  void click_instruction() {
    auto& pane = find<ui::ListingView>("SASS");
    Q_EMIT pane.row_chosen(static_cast<int>(random_() % pane.listing()->size()));
  }

  void select_all_and_copy() {
    QTest::keyClick(&find("SASS"), Qt::Key_Home);
    QTest::keyClick(&find("SASS"), Qt::Key_End, Qt::ShiftModifier);
    trigger("Copy rows");
  }

  void choose_kernel() {
    auto& list = find<ui::BarList>("Kernels");
    Q_EMIT list.chosen(static_cast<int>(random_() % list.model()->rowCount()));
  }

  void switch_topic() { trigger(std::array{"Shared", "Global", "Launch", "Threads"}.at(turn_++ % 4)); }
  void go_to_hot_row() { trigger("Next hot row"); }
  void fold() { trigger("Fold cold code"); }
  void find_missing_text() { Q_EMIT find<ui::FindBar>().wanted("no such text", 1); }
  void filter() { find<QLineEdit>("Filter").setText(turn_++ % 2 == 0 ? "1" : ""); }

  void sort() {
    for (const char* name : {"Order of findings", "Order of kernels"}) {
      auto& orders = find<QComboBox>(name);
      orders.setCurrentIndex((orders.currentIndex() + 1) % orders.count());
    }
  }

  void write_note() {
    trigger("Note…");
    find<QInputDialog>().setTextValue(QString::number(turn_++));
    find<QInputDialog>().accept();
  }

  void save_as() {
    trigger("Save as…");
    const std::string name = std::format("{}.lanescope", turn_++);
    choose_file(folder_.path() / name);
    wait_until([&] { return window_.windowTitle().startsWith(ui::qt(name)); });
  }

  void list_sources() {
    trigger("Sources, and a copy to share…");
    QCoreApplication::processEvents();
    find<QListView>("Sources").window()->close();
  }

  void preview_export() {
    trigger("Export…");
    QCoreApplication::processEvents();
    find<ui::ExportDialog>().reject();
  }

  void compare() {
    trigger("Compare with…");
    choose_file(copy_);
    wait_until([&] { return find("Changes").isVisible(); });
    trigger("Compare");
  }

 private:
  template <typename Widget = QWidget>
  [[nodiscard]] Widget& find(const QString& name = {}) const {
    return *window_.findChild<Widget*>(name);
  }

  void trigger(const QString& text) const {
    QList<QAction*> actions = find<QToolBar>().actions();
    for (const QMenu* menu : window_.findChildren<QMenu*>()) actions += menu->actions();
    (*std::ranges::find(actions, text, [](const QAction* action) { return action->text().remove('&'); }))->trigger();
  }

  void choose_file(const fs::path& path) const {
    find<QLineEdit>("fileNameEdit").setText(ui::qt(path.native()));
    static_cast<QDialog&>(find<QFileDialog>()).accept();
  }

  static void wait_until(const std::function<bool()>& condition) {
    while (!condition()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
  }

  TemporaryFolder folder_;
  fs::path copy_ = folder_.path() / "copy.lanescope";
  ui::MainWindow window_;
  std::mt19937 random_{2};
  std::size_t turn_ = 0;
};

void time_action(benchmark::State& state, const fs::path& profile, void (User::*action)()) {
  QFile::remove(ui::Preferences().fileName());
  User user(profile);
  while (state.KeepRunning()) {
    (user.*action)();
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
}

void add_benchmarks(const fs::path& profile) {
  for (const auto& [name, action] : {std::pair("open", &User::open),
                                     {"scroll", &User::scroll},
                                     {"click_instruction", &User::click_instruction},
                                     {"select_all_and_copy", &User::select_all_and_copy},
                                     {"choose_kernel", &User::choose_kernel},
                                     {"switch_topic", &User::switch_topic},
                                     {"go_to_hot_row", &User::go_to_hot_row},
                                     {"fold", &User::fold},
                                     {"find_missing_text", &User::find_missing_text},
                                     {"filter", &User::filter},
                                     {"sort", &User::sort},
                                     {"write_note", &User::write_note},
                                     {"save_as", &User::save_as},
                                     {"list_sources", &User::list_sources},
                                     {"preview_export", &User::preview_export},
                                     {"compare", &User::compare}}) {
    benchmark::RegisterBenchmark(std::format("{}/{}", name, profile.stem().string()).c_str(), time_action, profile,
                                 action)
        ->Unit(benchmark::kMillisecond)
        ->Iterations(8)
        ->UseRealTime();
  }
}

void save_synthetic_profiles(const fs::path& folder) {
  for (const auto& [name, size] : {std::pair("long-kernel", SyntheticSize{1, 200'000}),
                                   {"million", {1000, 1000}},
                                   {"many-kernels", {20'000, 48}},
                                   {"many-files", {10, 20'000, 2000}}}) {
    SyntheticSize tenth = size;
    (size.kernels > 10 ? tenth.kernels : tenth.instructions) /= 10;
    tenth.files = std::max(1U, size.files / 10);
    save_profile(synthetic_profile(size), folder / std::format("{}.lanescope", name));
    save_profile(synthetic_profile(tenth), folder / std::format("{}-tenth.lanescope", name));
  }
}

}  // namespace
}  // namespace lanescope::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a benchmark may end so
  const lanescope::TemporaryFolder settings;
  qputenv("XDG_CONFIG_HOME", settings.path().c_str());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  const QApplication application(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (argc == 3 && std::string_view(argv[1]) == "--save") {
    lanescope::test::save_synthetic_profiles(argv[2]);
    return 0;
  }
  std::for_each(argv + 1, argv + argc, lanescope::test::add_benchmarks);
  benchmark::RunSpecifiedBenchmarks();
}
