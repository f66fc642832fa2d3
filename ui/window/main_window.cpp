#include "ui/window/main_window.hpp"

#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include "core/record/program_check.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/window/help_menu.hpp"
#include "ui/window/sources_dialog.hpp"

namespace lanescope::ui {
namespace {

fs::path dropped_file(const QDropEvent& event) { return event.mimeData()->urls().value(0).toLocalFile().toStdString(); }

}  // namespace

MainWindow::MainWindow() {
  setWindowTitle("Lanescope[*]");
  setWindowIcon(QIcon(":/lanescope/desktop/org.lanescope.Lanescope.svg"));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  resize(QSize(1440, 860).boundedTo(screen()->availableSize() - QSize(16, 48)));  // room for the frame
  restoreGeometry(preferences_.value("geometry").toByteArray());
  pages_.profile->restoreState(preferences_.value("panes").toByteArray());
  statusBar()->setSizeGripEnabled(false);
  connect(&pages_, &Pages::status_changed, this, [this](const QString& text) { statusBar()->showMessage(text); });
  connect(&notes_, &NoteActions::failed, &pages_, &Pages::show_error);

  open_->setShortcut(QKeySequence::Open);
  connect(open_, &QAction::triggered, this,
          [this] { file_dialog(this, "Open", profile_formats, [this](const fs::path& path) { open(path); })->open(); });
  export_->setShortcut(Qt::CTRL | Qt::Key_E);
  export_->setToolTip("Save the view as a picture");
  connect(export_, &QAction::triggered, this, &MainWindow::export_picture);
  pages_.offer_on({pages_.profile, pages_.comparison}, {export_});

  add_tool_bar();
  add_file_menu();
  add_edit_menu();
  view_.add_to(*menuBar()->addMenu("&View"));
  add_go_menu();
  add_help_menu(*menuBar());
  pages_.show_page(pages_.start);
}

void MainWindow::open(const fs::path& path) {
  looks_like_program(path) ? recording_.offer_to_record(path) : loader_.load(path);
}

void MainWindow::open_beside(const fs::path& path, const fs::path& baseline) {
  loader_.load(path, ProfileLoader::As::another, [this, baseline] { comparing_.compare_with(baseline); });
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
  if (pages_.profile->has_profile()) preferences_.setValue("panes", pages_.profile->saveState());
  if (notes_.has_unsaved_notes() && !notes_are_settled_) {
    event->ignore();
    return notes_.after_saving([this] {
      notes_are_settled_ = true;
      QMetaObject::invokeMethod(this, &MainWindow::close, Qt::QueuedConnection);
    });
  }
  if (!pages_.recording->is_running()) return;
  event->ignore();
  recording_.stop([this] { close(); });
}

Pages& MainWindow::make_pages() {
  auto* pages = new Pages(record_, open_);
  setCentralWidget(pages);
  return *pages;
}

void MainWindow::add_tool_bar() {
  auto* examples_button = new QToolButton;
  examples_button->setText("Examples");
  examples_button->setPopupMode(QToolButton::InstantPopup);
  examples_button->setMenu(new QMenu(examples_button));
  loader_.add_examples_to(*examples_button->menu());
  QToolBar* bar = addToolBar("Actions");
  bar->setMovable(false);
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar->setIconSize({16, 16});
  for (const auto& [action, icon] : {std::pair(record_, "record"),
                                     {recording_.run_again, "again"},
                                     {comparing_.compare, "compare"},
                                     {open_, "open"},
                                     {export_, "export"}}) {
    action->setIcon(QIcon(QString(":/lanescope/icons/%1.svg").arg(icon)));
    action->setIconVisibleInMenu(false);
    bar->addAction(action);
  }
  bar->addSeparator();
  bar->addWidget(examples_button);
  bar->addAction(recording_.show_output);
  bar->addSeparator();
  bar->addWidget(new QLabel(" Show: "));
  bar->addActions(view_.topics());
}

void MainWindow::add_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  menu->addActions({record_, recording_.run_again, open_});
  loader_.add_recent_files_to(*menu->addMenu("Open re&cent"));
  menu->addActions({comparing_.choose, comparing_.choose_kernel});
  QAction* save = menu->addAction("Save &as…", Qt::CTRL | Qt::Key_S, this, [this] { notes_.save_as(); });
  QAction* share = menu->addAction("&Sources, and a copy to share…", this,
                                   [this] { (new SourcesDialog(notes_.profile_with_notes(), this))->open(); });
  share->setObjectName("Share");
  pages_.offer_on({pages_.profile}, {save, share});
  menu->addAction(export_);
  menu->addSeparator();
  sources_.add_to(*menu);
  menu->addSeparator();
  menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);
}

void MainWindow::add_edit_menu() {
  QMenu* menu = menuBar()->addMenu("E&dit");
  notes_.add_to(*menu);
  menu->addSeparator();
  menu->addAction("&Copy rows", QKeySequence::Copy, &pages_.kernel_view(), &KernelView::copy_selection);
  pages_.offer_on({pages_.profile}, menu->actions().mid(2));  // undo and redo know by themselves when they apply
  pages_.kernel_view().set_context_menu(menu->actions().mid(3) << export_);
}

void MainWindow::add_go_menu() {
  ProfilePage* page = pages_.profile;
  KernelView* view = &page->kernel_view();
  QMenu* menu = menuBar()->addMenu("Go &to");
  menu->addAction("&Back", Qt::ALT | Qt::Key_Left, page, [=] { page->walk_history(-1); });
  menu->addAction("F&orward", Qt::ALT | Qt::Key_Right, page, [=] { page->walk_history(1); });
  menu->addAction("&Find…", QKeySequence::Find, view, [=] { view->ask_what_to_find({}); });
  menu->addAction("&Line or offset…", Qt::CTRL | Qt::Key_L, view, [=] { view->ask_what_to_find(":"); });
  menu->addAction("Fil&ter the lists", Qt::CTRL | Qt::SHIFT | Qt::Key_F, page, &ProfilePage::ask_for_filter);
  menu->addAction("&Next hot row", Qt::Key_F8, view, [=] { view->go_to_hot_row(1); });
  menu->addAction("&Previous hot row", Qt::SHIFT | Qt::Key_F8, view, [=] { view->go_to_hot_row(-1); });
  pages_.offer_on({page}, menu->actions());
}

void MainWindow::export_picture() {
  if (pages_.is_shown(pages_.comparison)) return comparing_.export_comparison();
  auto* dialog = new ExportDialog(pages_.scene(), pages_.kernel_view().visible_frame(), this);
  connect(dialog, &ExportDialog::exported, &pages_, &Pages::status_changed);
  dialog->open();
}

}  // namespace lanescope::ui
