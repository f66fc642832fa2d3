#pragma once

#include <QLabel>

#include "ui/basics/theme.hpp"

namespace lanescope::ui {

// A wrapping label that shows its text as it is, never as HTML.
QLabel* plain_label(const QString& name, const QString& text = {});

// The same on one line, with an ellipsis: a template's name has no space to wrap at.
QLabel* one_line_label(const QString& name);

// A message across the top of a page. Unlike a message box it blocks nothing. It is hidden while it is empty.
class Banner : public QLabel {
 public:
  explicit Banner(const QString& name);

  void show_message(const QString& message, QColor Theme::* color = &Theme::warning);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QColor Theme::* color_ = &Theme::warning;
};

}  // namespace lanescope::ui
