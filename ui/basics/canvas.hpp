#pragma once

#include <QPainter>
#include <QWidget>
#include <functional>

#include "ui/basics/theme.hpp"

namespace lanescope::ui {

// Puts one of the painters that exports use on the screen.
class Canvas : public QWidget {
 public:
  using Paint = std::function<void(QPainter&, const QRect&, const Theme&)>;

  explicit Canvas(Paint paint) : paint_(std::move(paint)) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paint_(painter, rect(), Theme::matching(palette()));
  }

 private:
  Paint paint_;
};

}  // namespace lanescope::ui
