#pragma once

#include <QLineEdit>

#include "ui/basics/banner.hpp"

namespace lanescope::ui {

// Takes text to find, or a place to go to. It is hidden until it is asked for.
class FindBar : public QWidget {
  Q_OBJECT

 public:
  FindBar();

  // With `start` in the field, unless that is empty.
  void ask(const QString& start);
  void show_result(const QString& result) { result_->setText(result); }

 Q_SIGNALS:
  void wanted(const QString& text, int step);
  void closed();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QLineEdit* field_ = new QLineEdit;
  QLabel* result_ = plain_label("Find result");
};

}  // namespace lanescope::ui
