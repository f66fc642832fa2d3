#pragma once

#include <QFont>
#include <QPalette>

#include "core/diagnosis/tint.hpp"

namespace lanescope::ui {

struct Theme {
  static Theme light();
  static Theme night();
  static Theme matching(const QPalette& palette);

  [[nodiscard]] const QColor& operator[](Tint tint) const;

  bool dark = false;
  QColor background;
  QColor panel;
  QColor rule;
  QColor text;
  QColor faint_text;
  QColor current_row;
  QColor related_row;
  QColor edited_row;  // in a comparison
  QColor marked_text;
  QColor hover;
  QColor working;
  QColor predicated_off;
  QColor inactive;
  QColor excess;
  QColor local;
  QColor arithmetic;
  QColor fetching;
  QColor better;
  QColor worse;
  QColor warning;
  QColor error;
};

QFont text_font();
QFont heading_font(double scale = 1);
QFont code_font();
// Steps of a tenth, for `code_font`.
void set_code_zoom(int steps);

// For the widgets that Qt draws.
QPalette palette_for(const Theme& theme);

}  // namespace lanescope::ui
