#include "ui/main_window.hpp"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include "core/import/importer.hpp"
#include "core/record/program_check.hpp"
#include "ui/background.hpp"
#include "ui/export/export_dialog.hpp"

namespace lanescope::ui {
namespace {

QString dropped_file(const QDropEvent& event) { return event.mimeData()->urls().value(0).toLocalFile(); }

QFileDialog* file_dialog(QWidget* parent, const QString& title, const QString& filter) {
  auto* dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

}  // namespace

MainWindow::MainWindow() {
  setWindowTitle("Lanescope[*]");
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  resize(QSize(1440, 860).boundedTo(screen()->availableSize() - QSize(16, 48)));  // room for the frame

  for (QWidget* page : std::array<QWidget*, 3>{start_page_, recording_page_, profile_page_}) pages_->addWidget(page);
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

  connect(&notes_, &NoteActions::failed, this, &MainWindow::show_error);
  connect(start_page_, &StartPage::example_chosen, this, &MainWindow::load);
  connect(record_dialog_, &RecordDialog::record_requested, this, &MainWindow::start_recording);
  connect(recording_page_, &RecordingPage::finished, this, &MainWindow::finish_recording);
  check_system();
}

void MainWindow::add_actions() {
  record_->setShortcut(Qt::CTRL | Qt::Key_R);
  open_->setShortcut(QKeySequence::Open);
  export_->setShortcut(Qt::CTRL | Qt::Key_E);
  export_->setToolTip("Save the view as a picture");
  show_output_->setCheckable(true);
  show_output_->setVisible(false);
  connect(record_, &QAction::triggered, record_dialog_, &RecordDialog::open);
  connect(open_, &QAction::triggered, this, &MainWindow::choose_file);
  connect(export_, &QAction::triggered, this, &MainWindow::export_picture);
  connect(show_output_, &QAction::triggered, this, [this](bool shown) {
    QWidget* otherwise = profile_page_->has_profile() ? static_cast<QWidget*>(profile_page_) : start_page_;
    show_page(shown ? recording_page_ : otherwise);
  });

  auto* examples_button = new QToolButton;
  examples_button->setText("Examples");
  examples_button->setPopupMode(QToolButton::InstantPopup);
  examples_button->setMenu(new QMenu(examples_button));
  for (const Example& example : examples()) {
    examples_button->menu()->addAction(example.title, this, [this, example] { load(example.path); });
  }
  QToolBar* bar = addToolBar("Actions");
  bar->setMovable(false);
  bar->addActions({record_, open_, export_});
  bar->addSeparator();
  bar->addWidget(examples_button);
  bar->addAction(show_output_);
}

void MainWindow::add_menus() {
  KernelView* view = &profile_page_->kernel_view();
  QMenu* file = menuBar()->addMenu("&File");
  file->addActions({record_, open_});
  QAction* save = file->addAction("Save &as…", Qt::CTRL | Qt::Key_S, this, [this] { notes_.save_as(); });
  file->addAction(export_);
  file->addSeparator();
  file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);

  QMenu* edit = menuBar()->addMenu("E&dit");
  notes_.add_to(*edit);
  edit->addSeparator();
  edit->addAction("&Copy rows", QKeySequence::Copy, view, &KernelView::copy_selection);

  QMenu* go = menuBar()->addMenu("&Go");
  go->addAction("&Find…", QKeySequence::Find, view, [=] { view->ask_what_to_find({}); });
  go->addAction("&Line or offset…", Qt::CTRL | Qt::Key_L, view, [=] { view->ask_what_to_find(":"); });
  go->addAction("&Next hot row", Qt::Key_F8, view, [=] { view->go_to_hot_row(1); });
  go->addAction("&Previous hot row", Qt::SHIFT | Qt::Key_F8, view, [=] { view->go_to_hot_row(-1); });

  needs_profile_ = {save, export_};
  // Undo and redo know by themselves when they apply.
  for (QAction* action : edit->actions().mid(2) + go->actions()) needs_profile_.push_back(action);
}

void MainWindow::check_system() {
  connect(&doctor_, &Subcommand::progress, start_page_, &StartPage::show_system_notice);
  connect(&doctor_, &Subcommand::finished, this, [this](const QString& /*saved*/, const QString& failure) {
    if (failure.isEmpty()) return;
    why_recording_is_off_ = "Recording is off. " + failure;
    start_page_->show_system_notice(why_recording_is_off_);
    record_->setToolTip(plain_tooltip(why_recording_is_off_));
    record_->setEnabled(false);
  });
  doctor_.start({"doctor", "--events"});
}

void MainWindow::open(const QString& path) {
  if (!looks_like_program(path.toStdString())) return load(path);
  if (!why_recording_is_off_.isEmpty()) return show_error(why_recording_is_off_);
  if (recording_page_->is_running()) return show_error("A recording is running. Stop it before you start another.");
  record_dialog_->set_program(QFileInfo(path).absoluteFilePath());
  record_dialog_->open();
}

void MainWindow::record(const Command& command) {
  record_dialog_->set_command(command, QDir::currentPath());
  start_recording({.command = command});
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);  // after a move, the file manager would delete the file
  event->accept();
  open(dropped_file(*event));
}

void MainWindow::closeEvent(QCloseEvent* event) {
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
  QFileDialog* dialog = file_dialog(
      this, "Open", "Profiles and files of Nsight Compute (*.lanescope *.ncu-rep *.csv);;Programs and other files (*)");
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this, &MainWindow::open);
  dialog->open();
}

void MainWindow::load(const QString& path) {
  const int number = ++last_load_;
  statusBar()->showMessage("Opening " + path + "…");
  in_background(
      this, [path] { return open_profile(path); },
      [this, path, number](const std::shared_ptr<const OpenProfile>& opened) {
        if (number == last_load_) notes_.after_saving([this, opened, path] { show_profile(opened, path); });
      },
      [this, number](const QString& error) {
        if (number == last_load_) show_error(error);
      });
}

void MainWindow::show_profile(const std::shared_ptr<const OpenProfile>& opened, const QString& path) {
  // They are about the profile that goes.
  qDeleteAll(findChildren<ExportDialog*>());
  qDeleteAll(findChildren<QInputDialog*>());
  profile_page_->kernel_view().forget_notes();
  profile_page_->show_profile(opened);
  const bool is_own_file = !path.startsWith(":/") && !is_imported(path.toStdString());
  notes_.open(opened, is_own_file ? QFileInfo(path).absoluteFilePath() : QString());
  show_page(profile_page_);
  setWindowTitle(QFileInfo(path).fileName() + "[*] – Lanescope");
  statusBar()->showMessage(qt(describe_run(opened->profile.run)));
}

void MainWindow::start_recording(const RecordSettings& settings) {
  record_->setEnabled(false);
  show_output_->setVisible(true);
  show_page(recording_page_);
  recording_page_->start(settings);
}

void MainWindow::finish_recording(const QString& profile) {
  record_->setEnabled(why_recording_is_off_.isEmpty());
  if (closing_) {
    close();
  } else if (profile.isEmpty()) {
    show_page(recording_page_);
  } else {
    load(profile);
  }
}

void MainWindow::export_picture() {
  const KernelView& view = profile_page_->kernel_view();
  auto* dialog = new ExportDialog(*view.scene(), view.visible_frame(), this);
  connect(dialog, &ExportDialog::exported, this, [this](const QString& message) { statusBar()->showMessage(message); });
  dialog->open();
}

void MainWindow::show_page(QWidget* page) {
  error_->show_message({});
  pages_->setCurrentWidget(page);
  for (QAction* action : needs_profile_) action->setEnabled(page == profile_page_);
  show_output_->setChecked(page == recording_page_);
}

void MainWindow::show_error(const QString& message) {
  statusBar()->clearMessage();
  error_->show_message(message, &Theme::error);
}

}  // namespace lanescope::ui
