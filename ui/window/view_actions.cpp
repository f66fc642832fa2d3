#include "ui/window/view_actions.hpp"

namespace lanescope::ui {

ViewActions::ViewActions(Pages& pages, Preferences& preferences) : pages_(pages), preferences_(preferences) {
  for (const Topic* topic : all_topics()) add_topic(*topic);
  connect(&pages.kernel_view(), &KernelView::topic_shown, this, &ViewActions::check);
  connect(pages.comparison, &ComparisonPage::topic_shown, this, &ViewActions::check);
  connect(&pages, &Pages::page_shown, this, [this] {
    if (!pages_.is_shown(pages_.profile)) return;
    check(pages_.kernel_view().options().topic);
    pages_.kernel_view().focus_selection();
  });
  apply_appearance();
}

void ViewActions::add_topic(const Topic& topic) {
  QAction* action = topics_->addAction(qt(topic.title));
  action->setCheckable(true);
  action->setToolTip(qt(topic.meaning));
  action->setShortcut(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + position_of(topic)));
  connect(action, &QAction::triggered, this, [this, &topic] {
    pages_.is_shown(pages_.comparison) ? pages_.comparison->show_topic(topic) : pages_.kernel_view().show_topic(topic);
  });
  pages_.offer_on({pages_.profile, topic.bar ? pages_.comparison : nullptr}, {action});  // a comparison has only rows
}

void ViewActions::check(const Topic* topic) const {
  topics().at(static_cast<qsizetype>(position_of(*topic)))->setChecked(true);
}

void ViewActions::add_to(QMenu& menu) {
  menu.addActions(topics_->actions());
  menu.addSeparator();
  QAction* lists = menu.addAction("Fi&ndings and kernels", Qt::Key_F9, pages_.profile, &ProfilePage::show_lists);
  lists->setCheckable(true);
  lists->setChecked(true);
  add_panes_to(*menu.addMenu("&Panes"));
  add_columns_to(*menu.addMenu("&Columns"));
  QAction* fold =
      menu.addAction("&Fold cold code", Qt::CTRL | Qt::Key_K, this, [this](bool on) { change_appearance("fold", on); });
  fold->setCheckable(true);
  fold->setChecked(preferences_.look().folds_cold_code);
  menu.addSeparator();
  const auto zoom_by = [this](int steps) {
    return [this, steps] { change_appearance("zoom", std::clamp(preferences_.value("zoom").toInt() + steps, -4, 10)); };
  };
  menu.addAction("Zoom &in", this, zoom_by(1))->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
  menu.addAction("Zoom &out", Qt::CTRL | Qt::Key_Minus, this, zoom_by(-1));
  menu.addAction("&Usual size", Qt::CTRL | Qt::Key_0, this, [this] { change_appearance("zoom", 0); });
  menu.addSeparator();
  auto* group = new QActionGroup(&menu);
  for (const QString colours : {"As the desktop", "Light", "Dark"}) {
    QAction* action = group->addAction(
        menu.addAction('&' + colours, this, [this, colours] { change_appearance("colours", colours); }));
    action->setObjectName(colours);
    action->setCheckable(true);
    action->setChecked(group->actions().size() == 1 || preferences_.value("colours") == colours);
  }
}

void ViewActions::add_panes_to(QMenu& menu) {
  auto* group = new QActionGroup(&menu);
  for (const PaneChoice& choice : pane_choices) {
    QAction* action = group->addAction(
        menu.addAction(choice.title, this, [this, &choice] { pages_.kernel_view().show_panes(choice); }));
    action->setCheckable(true);
    action->setChecked(&choice == pane_choices.data());
  }
}

void ViewActions::add_columns_to(QMenu& menu) {
  menu.setToolTipsVisible(true);
  for (const NumberColumn* column : all_columns()) {
    const QString name = qt(column->name);
    QAction* action = menu.addAction(qt(column->title), this, [this, name](bool shown) {
      QStringList names = preferences_.value("columns").toStringList();
      names.removeAll(name);
      change_appearance("columns", shown ? names << name : names);
    });
    action->setObjectName(name);
    action->setToolTip(qt(column->meaning));
    action->setCheckable(true);
    action->setChecked(preferences_.value("columns").toStringList().contains(name));
  }
  QAction* live =
      menu.addAction("Live registers", this, [this](bool shown) { change_appearance("live registers", shown); });
  live->setCheckable(true);
  live->setChecked(preferences_.look().shows_live_registers);
}

void ViewActions::apply_appearance() {
  preferences_.apply_appearance();
  pages_.kernel_view().set_look(preferences_.look());
  pages_.comparison->refresh_panes();
}

void ViewActions::change_appearance(const QString& key, const QVariant& value) {
  preferences_.setValue(key, value);
  apply_appearance();
}

}  // namespace lanescope::ui
