#include "ui/basics/banner.hpp"

#include <QPainter>

namespace lanescope::ui {
namespace {

void make_plain(QLabel& label, const QString& name) {
  label.setObjectName(name);
  label.setTextFormat(Qt::PlainText);
  label.setWordWrap(true);
  label.setTextInteractionFlags(Qt::TextSelectableByMouse);
  label.setMinimumWidth(1);  // else a long name or path would widen the window
}

class OneLineLabel : public QLabel {
 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter(this).drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
  }
};

}  // namespace

QLabel* plain_label(const QString& name, const QString& text) {
  auto* label = new QLabel;
  make_plain(*label, name);
  label->setText(text);
  return label;
}

QLabel* one_line_label(const QString& name) {
  auto* label = new OneLineLabel;
  make_plain(*label, name);
  label->setWordWrap(false);
  label->setTextInteractionFlags({});
  return label;
}

Banner::Banner(const QString& name) {
  make_plain(*this, name);
  setContentsMargins(12, 7, 12, 7);
  hide();
}

void Banner::show_message(const QString& message, QColor Theme::* color) {
  color_ = color;
  setText(message);
  setVisible(!message.isEmpty());
}

void Banner::paintEvent(QPaintEvent* event) {
  QPainter(this).fillRect(rect(), Theme::matching(palette()).*color_);
  QLabel::paintEvent(event);
}

}  // namespace lanescope::ui
