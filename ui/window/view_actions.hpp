#pragma once

#include <QActionGroup>
#include <QMenu>

#include "ui/window/pages.hpp"
#include "ui/window/preferences.hpp"

namespace lanescope::ui {

// Chooses what the bars show, and how the code looks.
class ViewActions : public QObject {
 public:
  ViewActions(Pages& pages, Preferences& preferences);

  [[nodiscard]] QList<QAction*> topics() const { return topics_->actions(); }
  void add_to(QMenu& menu);

 private:
  void add_topic(const Topic& topic);
  void check(const Topic* topic) const;
  void add_panes_to(QMenu& menu);
  void add_columns_to(QMenu& menu);
  void apply_appearance();
  void change_appearance(const QString& key, const QVariant& value);

  Pages& pages_;
  Preferences& preferences_;
  QActionGroup* topics_ = new QActionGroup(this);
};

}  // namespace lanescope::ui
