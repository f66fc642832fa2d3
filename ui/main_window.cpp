#include "ui/main_window.hpp"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QRegularExpression>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include "core/record/program_check.hpp"
#include "ui/background.hpp"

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
  setWindowTitle("Lanescope");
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
  show_page(start_page_);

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
  connect(export_, &QAction::triggered, this, &MainWindow::choose_picture_file);
  connect(show_output_, &QAction::triggered, this, [this](bool shown) {
    QWidget* otherwise = profile_page_->has_profile() ? static_cast<QWidget*>(profile_page_) : start_page_;
    show_page(shown ? recording_page_ : otherwise);
  });
  addAction("Quit", Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);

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
        if (number != last_load_) return;
        profile_page_->show_profile(opened);
        show_page(profile_page_);
        setWindowTitle(QFileInfo(path).fileName() + " – Lanescope");
        statusBar()->showMessage(qt(describe_run(opened->profile.run)));
      },
      [this, number](const QString& error) {
        if (number == last_load_) show_error(error);
      });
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

void MainWindow::choose_picture_file() {
  const KernelView& view = profile_page_->kernel_view();
  QFileDialog* dialog = file_dialog(this, "Export", "PNG pictures (*.png)");
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix("png");
  dialog->selectFile(view.scene()->title().section('<', 0, 0).replace(QRegularExpression(R"(\W+)"), "_") + ".png");
  connect(dialog, &QFileDialog::fileSelected, this, [this, picture = view.picture()](const QString& path) {
    const auto save = [picture, path] {
      save_png(picture, path.toStdString());
      return "Exported " + path;
    };
    in_background(
        this, save, [this](const QString& message) { statusBar()->showMessage(message); },
        [this](const QString& error) { show_error(error); });
  });
  dialog->open();
}

void MainWindow::show_page(QWidget* page) {
  error_->show_message({});
  pages_->setCurrentWidget(page);
  export_->setEnabled(page == profile_page_);
  show_output_->setChecked(page == recording_page_);
}

void MainWindow::show_error(const QString& message) {
  statusBar()->clearMessage();
  error_->show_message(message, &Theme::error);
}

}  // namespace lanescope::ui
