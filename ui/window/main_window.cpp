#include "ui/window/main_window.hpp"

#include <QBoxLayout>
#include <QDropEvent>
#include <QInputDialog>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <utility>

#include "core/record/program_check.hpp"
#include "ui/basics/background.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/window/editor.hpp"

namespace lanescope::ui {
namespace {

constexpr const char* no_source = "This kernel has no source lines. Build it with -lineinfo and record again.";

QString full_path(const fs::path& path) { return qt(fs::absolute(path).lexically_normal().native()); }

fs::path dropped_file(const QDropEvent& event) { return event.mimeData()->urls().value(0).toLocalFile().toStdString(); }

}  // namespace

MainWindow::MainWindow() {
  setWindowTitle("Lanescope[*]");
  setWindowIcon(QIcon(":/lanescope/desktop/org.lanescope.Lanescope.svg"));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  resize(QSize(1440, 860).boundedTo(screen()->availableSize() - QSize(16, 48)));  // room for the frame
  restoreGeometry(preferences_.value("geometry").toByteArray());
  profile_page_->restoreState(preferences_.value("panes").toByteArray());
  apply_appearance();

  for (QWidget* page : std::array<QWidget*, 4>{start_page_, recording_page_, profile_page_, comparison_page_})
    pages_->addWidget(page);
  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(error_);
  layout->addWidget(pages_, 1);
  statusBar()->setSizeGripEnabled(false);
  add_actions();
  add_menus();
  show_page(start_page_);

  connect(&profile_page_->kernel_view(), &KernelView::source_wanted, this, &MainWindow::locate_source);
  connect(&notes_, &NoteActions::failed, this, &MainWindow::show_error);
  connect(start_page_, &StartPage::example_chosen, this, [this](const fs::path& path) { load(path, false); });
  connect(record_dialog_, &RecordDialog::record_requested, this, &MainWindow::start_recording);
  connect(recording_page_, &RecordingPage::finished, this, &MainWindow::finish_recording);
  record_dialog_->suggest_host(preferences_.value("host").toStringList());
  check_system();
}

void MainWindow::open(const fs::path& path) {
  if (!looks_like_program(path)) return load(path, false);
  if (recording_page_->is_running()) return show_error("A recording is running. Stop it before you start another.");
  record_dialog_->set_program(full_path(path));
  record_dialog_->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event).empty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);  // after a move, the file manager would delete the file
  event->accept();
  open(dropped_file(*event));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  preferences_.setValue("geometry", saveGeometry());
  if (profile_page_->has_profile()) preferences_.setValue("panes", profile_page_->saveState());
  if (notes_.has_unsaved_notes() && !notes_are_settled_) {
    event->ignore();
    return notes_.after_saving([this] {
      notes_are_settled_ = true;
      QMetaObject::invokeMethod(this, &MainWindow::close, Qt::QueuedConnection);
    });
  }
  if (!recording_page_->is_running()) return;
  event->ignore();  // until what was measured is saved
  closing_ = true;
  show_page(recording_page_);
  recording_page_->stop();
}

void MainWindow::choose_file() {
  file_dialog(this, "Open", profile_formats, [this](const fs::path& path) { open(path); })->open();
}

void MainWindow::load(const fs::path& path, bool was_just_recorded) {
  const int number = ++last_load_;
  statusBar()->showMessage(qt("Opening " + path.native() + "…"));
  in_background(
      this, [path, mappings = preferences_.path_mappings()] { return open_profile(path, mappings); },
      [this, path, number, was_just_recorded](const std::shared_ptr<const OpenProfile>& opened) {
        if (number == last_load_) notes_.after_saving([=, this] { show_profile(opened, path, was_just_recorded); });
      },
      [this, number](const QString& error) {
        wanted_baseline_.clear();
        if (number == last_load_) show_error(error);
      });
}

void MainWindow::show_profile(const std::shared_ptr<const OpenProfile>& opened, const fs::path& path,
                              bool was_just_recorded) {
  if (was_just_recorded) preferences_.remember(opened->profile.run, recording_);
  if (!is_example(path)) preferences_.add_recent_file(full_path(path));
  const bool is_repeat = was_just_recorded && is_running_again_;
  set_baseline(is_repeat ? profile_page_->kernel_view().scene()->opened() : nullptr);
  // They are about the profile that goes.
  qDeleteAll(findChildren<ExportDialog*>());
  qDeleteAll(findChildren<QInputDialog*>());
  profile_page_->kernel_view().forget_notes();
  profile_page_->show_profile(opened, is_repeat);
  notes_.open(opened, fs::absolute(path));
  show_page(profile_page_);
  setWindowTitle(qt(path.filename().native()) + "[*] – Lanescope");
  statusBar()->showMessage(qt(describe_run(opened->profile.run)));
  if (!wanted_baseline_.empty()) compare_with(std::exchange(wanted_baseline_, {}));
}

void MainWindow::edit_source() {
  const std::shared_ptr<const KernelScene> scene = profile_page_->kernel_view().scene();
  const SourceListing* source = scene->source();
  if (source == nullptr) return show_error(no_source);
  if (!preferences_.contains("editor")) return choose_editor(this, preferences_, [this] { edit_source(); });
  try {
    open_in_editor(preferences_, scene->profile().sources[source->file()].path,
                   source->place_of(source->focus().value_or(0)).line);
  } catch (const std::exception& error) {
    show_error(error.what());
  }
}

void MainWindow::locate_source() {
  const std::shared_ptr<const KernelScene> scene = profile_page_->kernel_view().scene();
  if (scene->source() == nullptr) return show_error(no_source);
  const QString recorded_path = qt(scene->profile().sources[scene->source()->file()].path);
  QFileDialog* dialog = file_dialog(this, "Locate " + recorded_path, {}, [this, recorded_path](const fs::path& local) {
    preferences_.add_path_mapping(mapping_between(recorded_path.toStdString(), local));
    const std::shared_ptr<const OpenProfile> shown = profile_page_->kernel_view().scene()->opened();
    in_background(
        this,
        [shown, mappings = preferences_.path_mappings()] {
          return std::make_shared<const OpenProfile>(shown->as_stored(), mappings);
        },
        [this, shown](const std::shared_ptr<const OpenProfile>& opened) {
          const bool is_in_use = findChild<ExportDialog*>() != nullptr;
          if (shown == profile_page_->kernel_view().scene()->opened() && !is_in_use)
            profile_page_->show_profile(opened, true);
        },
        [this](const QString& error) { show_error(error); });
  });
  dialog->open();
}

void MainWindow::export_picture() {
  if (pages_->currentWidget() == comparison_page_) return export_comparison();
  const KernelView& view = profile_page_->kernel_view();
  auto* dialog = new ExportDialog(view.scene(), view.visible_frame(), this);
  connect(dialog, &ExportDialog::exported, this, [this](const QString& message) { statusBar()->showMessage(message); });
  dialog->open();
}

void MainWindow::show_page(QWidget* page) {
  error_->show_message({});
  pages_->setCurrentWidget(page);
  for (QAction* action : needs_profile_) action->setEnabled(page == profile_page_);
  for (QAction* action : topics_->actions().mid(0, 3) + QList{export_, again_, compare_})
    action->setEnabled(page == profile_page_ || page == comparison_page_);
  compare_->setChecked(page == comparison_page_);
  if (page == profile_page_) check_topic(profile_page_->kernel_view().options().topic);
  show_output_->setChecked(page == recording_page_);
}

void MainWindow::show_error(const QString& message) {
  statusBar()->clearMessage();
  error_->show_message(message, &Theme::error);
}

}  // namespace lanescope::ui
