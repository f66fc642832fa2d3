// The window's tool bar and menus.
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

#include "ui/window/editor.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/sources_dialog.hpp"

namespace lanescope::ui {

void MainWindow::add_actions() {
  record_->setShortcut(Qt::CTRL | Qt::Key_R);
  again_->setShortcut(Qt::Key_F5);
  connect(again_, &QAction::triggered, this, &MainWindow::run_again);
  open_->setShortcut(QKeySequence::Open);
  export_->setShortcut(Qt::CTRL | Qt::Key_E);
  export_->setToolTip("Save the view as a picture");
  set_baseline(nullptr);
  compare_->setCheckable(true);
  compare_->setShortcut(Qt::CTRL | Qt::Key_D);
  connect(compare_, &QAction::triggered, this, &MainWindow::toggle_comparison);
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
    examples_button->menu()->addAction(example.title, this, [this, example] { load(example.path, false); });
  }
  QToolBar* bar = addToolBar("Actions");
  bar->setMovable(false);
  bar->addActions({record_, again_, compare_, open_, export_});
  bar->addSeparator();
  bar->addWidget(examples_button);
  bar->addAction(show_output_);
  bar->addSeparator();
  bar->addWidget(new QLabel(" Show: "));
  add_topic_actions();
  bar->addActions(topics_->actions());
}

void MainWindow::add_topic_actions() {
  KernelView* view = &profile_page_->kernel_view();
  for (const auto& [name, meaning] : {std::pair("Threads", "Working and idle threads"),
                                      {"Shared", "Bank conflicts in shared memory"},
                                      {"Global", "Scattered accesses to global memory, and local memory"},
                                      {"Launch", "Occupancy, and issued against executed instructions"}}) {
    const auto number = static_cast<int>(topics_->actions().size());
    QAction* action = topics_->addAction(name);
    action->setCheckable(true);
    action->setToolTip(meaning);
    action->setShortcut(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + number));
    connect(action, &QAction::triggered, this, [this, view, topic = static_cast<Topic>(number)] {
      pages_->currentWidget() == comparison_page_ ? comparison_page_->show_topic(topic) : view->show_topic(topic);
    });
  }
  connect(view, &KernelView::topic_shown, this, &MainWindow::check_topic);
  connect(comparison_page_, &ComparisonPage::topic_shown, this, &MainWindow::check_topic);
}

void MainWindow::add_menus() {
  KernelView* view = &profile_page_->kernel_view();
  QMenu* file = menuBar()->addMenu("&File");
  file->addActions({record_, again_, open_});
  QMenu* recent = file->addMenu("Open re&cent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : preferences_.recent_files()) {
      recent->addAction(QString(path).replace('&', "&&"), this, [this, path] { load(path.toStdString(), false); });
    }
    if (recent->isEmpty()) recent->addAction("None yet")->setEnabled(false);
  });
  QAction* baseline = file->addAction("Compare &with…", this, &MainWindow::choose_baseline);
  QAction* save = file->addAction("Save &as…", Qt::CTRL | Qt::Key_S, this, [this] { notes_.save_as(); });
  QAction* sources = file->addAction("&Sources, and a copy to share…", this,
                                     [this] { (new SourcesDialog(notes_.profile_with_notes(), this))->open(); });
  sources->setObjectName("Share");
  file->addAction(export_);
  file->addSeparator();
  QAction* edit_file = file->addAction("Open in edi&tor", Qt::Key_F4, this, &MainWindow::edit_source);
  file->addAction("Choose e&ditor…", this, [this] { choose_editor(this, preferences_); });
  QAction* locate = file->addAction("&Locate file…", this, &MainWindow::locate_source);
  file->addSeparator();
  file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);

  QMenu* edit = menuBar()->addMenu("E&dit");
  notes_.add_to(*edit);
  edit->addSeparator();
  edit->addAction("&Copy rows", QKeySequence::Copy, view, &KernelView::copy_selection);

  add_view_menu();
  QMenu* go = menuBar()->addMenu("Go &to");
  go->addAction("&Back", Qt::ALT | Qt::Key_Left, this, [this] { profile_page_->walk_history(-1); });
  go->addAction("F&orward", Qt::ALT | Qt::Key_Right, this, [this] { profile_page_->walk_history(1); });
  go->addAction("&Find…", QKeySequence::Find, view, [=] { view->ask_what_to_find({}); });
  go->addAction("&Line or offset…", Qt::CTRL | Qt::Key_L, view, [=] { view->ask_what_to_find(":"); });
  go->addAction("Fil&ter the lists", Qt::CTRL | Qt::SHIFT | Qt::Key_F, profile_page_, &ProfilePage::ask_for_filter);
  go->addAction("&Next hot row", Qt::Key_F8, view, [=] { view->go_to_hot_row(1); });
  go->addAction("&Previous hot row", Qt::SHIFT | Qt::Key_F8, view, [=] { view->go_to_hot_row(-1); });

  needs_profile_ = {baseline, save, sources, edit_file, locate};
  // Undo and redo know by themselves when they apply.
  for (QAction* action : edit->actions().mid(2) + go->actions() + topics_->actions()) needs_profile_.push_back(action);
}

void MainWindow::add_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  menu->addActions(topics_->actions());
  menu->addSeparator();
  add_columns_menu(*menu->addMenu("&Columns"));
  QAction* fold = menu->addAction("&Fold cold code", Qt::CTRL | Qt::Key_K, this,
                                  [this](bool on) { change_appearance("fold", on); });
  fold->setCheckable(true);
  fold->setChecked(preferences_.look().folds_cold_code);
  menu->addSeparator();
  const auto zoom_by = [this](int steps) {
    return [this, steps] { change_appearance("zoom", std::clamp(preferences_.value("zoom").toInt() + steps, -4, 10)); };
  };
  menu->addAction("Zoom &in", this, zoom_by(1))->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
  menu->addAction("Zoom &out", Qt::CTRL | Qt::Key_Minus, this, zoom_by(-1));
  menu->addAction("&Usual size", Qt::CTRL | Qt::Key_0, this, [this] { change_appearance("zoom", 0); });
  menu->addSeparator();
  auto* group = new QActionGroup(menu);
  for (const QString colours : {"As the desktop", "Light", "Dark"}) {
    QAction* action = group->addAction(
        menu->addAction('&' + colours, this, [this, colours] { change_appearance("colours", colours); }));
    action->setObjectName(colours);
    action->setCheckable(true);
    action->setChecked(group->actions().size() == 1 || preferences_.value("colours") == colours);
  }
}

void MainWindow::add_columns_menu(QMenu& menu) {
  menu.setToolTipsVisible(true);
  for (const NumberColumn& column : all_columns()) {
    const QString name = qt(column.name);
    QAction* action = menu.addAction(qt(column.title), this, [this, name](bool shown) {
      QStringList names = preferences_.value("columns").toStringList();
      names.removeAll(name);
      change_appearance("columns", shown ? names << name : names);
    });
    action->setObjectName(name);
    action->setToolTip(qt(column.meaning));
    action->setCheckable(true);
    action->setChecked(preferences_.value("columns").toStringList().contains(name));
  }
}

void MainWindow::apply_appearance() {
  preferences_.apply_appearance();
  profile_page_->kernel_view().set_look(preferences_.look());
  comparison_page_->refresh();
}

void MainWindow::change_appearance(const QString& key, const QVariant& value) {
  preferences_.setValue(key, value);
  apply_appearance();
}

}  // namespace lanescope::ui
