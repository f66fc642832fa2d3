#include "ui/widgets/find_bar.hpp"

#include <QBoxLayout>
#include <QKeyEvent>

namespace lanescope::ui {

FindBar::FindBar() {
  field_->setObjectName("Find");
  field_->setAccessibleName("Find");
  field_->setPlaceholderText("Text, :line or :0xoffset. Enter finds the next, Shift+Enter the one before, Esc closes.");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 2, 12, 6);
  layout->addWidget(field_, 3);
  layout->addWidget(result_, 1);
  connect(field_, &QLineEdit::textEdited, result_, &QLabel::clear);
  hide();
}

void FindBar::ask(const QString& start) {
  show();
  field_->setFocus();
  start.isEmpty() ? field_->selectAll() : field_->setText(start);
}

void FindBar::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) {
    hide();
    Q_EMIT closed();
  } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && !field_->text().isEmpty()) {
    Q_EMIT wanted(field_->text(), event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace lanescope::ui
