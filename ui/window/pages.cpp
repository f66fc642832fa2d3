#include "ui/window/pages.hpp"

#include <QAction>
#include <QBoxLayout>

namespace lanescope::ui {

Pages::Pages(QAction* record, QAction* open) : start(new StartPage(record, open)) {
  for (QWidget* page : std::array<QWidget*, 4>{start, recording, profile, comparison}) stack_->addWidget(page);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(error_);
  layout->addWidget(stack_, 1);
}

void Pages::show_page(QWidget* page) {
  error_->show_message({});
  stack_->setCurrentWidget(page);
  Q_EMIT page_shown(page);
}

void Pages::offer_on(const QList<const QWidget*>& pages, const QList<QAction*>& actions) const {
  for (QAction* action : actions)
    connect(this, &Pages::page_shown, action, [=](const QWidget* page) { action->setEnabled(pages.contains(page)); });
}

void Pages::show_error(const QString& message) {
  Q_EMIT status_changed({});
  error_->show_message(message, &Theme::error);
}

}  // namespace lanescope::ui
