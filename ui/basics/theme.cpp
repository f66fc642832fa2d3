#include "ui/basics/theme.hpp"

#include <QFontDatabase>
#include <QFontInfo>
#include <QGuiApplication>
#include <cmath>

namespace lanescope::ui {
namespace {

int code_zoom = 0;

// A font that the desktop gives in pixels has no size in points of its own.
double text_points() {
  const QFont font = text_font();
  return font.pointSizeF() > 0 ? font.pointSizeF() : QFontInfo(font).pointSizeF();
}

}  // namespace

// Red and blue mean idle threads and nothing else, so the selection is yellow. The three bar colours also differ in
// lightness, for grey print.
Theme Theme::light() {
  return {.dark = false,
          .background = 0xffffff,
          .panel = 0xf5f6f8,
          .rule = 0xd9dce1,
          .text = 0x1f2328,
          .faint_text = 0x656d76,
          .current_row = 0xffe9a3,
          .related_row = 0xfff6d6,
          .edited_row = 0xe3f3e6,
          .marked_text = 0xa8e6b8,
          .hover = 0xc79a12,
          .working = 0xc3c8cf,
          .predicated_off = 0x1f5fc4,
          .inactive = 0xe8504a,
          .excess = 0xe07b00,
          .local = 0x6f42c1,
          .arithmetic = 0x0b6e6e,
          .fetching = 0xa8a23c,
          .better = 0x1a7f37,
          .worse = 0xc62828,
          .warning = 0xfff3cd,
          .error = 0xfde3e1};
}

Theme Theme::matching(const QPalette& palette) {
  return palette.color(QPalette::Base).lightness() > 127 ? light() : night();
}

Theme Theme::night() {
  return {.dark = true,
          .background = 0x1e2126,
          .panel = 0x272b31,
          .rule = 0x3d434c,
          .text = 0xe3e6ea,
          .faint_text = 0x9aa3ad,
          .current_row = 0x574a1c,
          .related_row = 0x38341f,
          .edited_row = 0x20352a,
          .marked_text = 0x2c6b40,
          .hover = 0xb8952e,
          .working = 0x5d6570,
          .predicated_off = 0x8abcff,
          .inactive = 0xec554e,
          .excess = 0xffb454,
          .local = 0xa47be8,
          .arithmetic = 0x249c92,
          .fetching = 0xd8d2a0,
          .better = 0x6fdd8b,
          .worse = 0xff8f87,
          .warning = 0x4a3f1a,
          .error = 0x532826};
}

const QColor& Theme::operator[](Tint tint) const {
  switch (tint) {
    case Tint::working:
      return working;
    case Tint::predicated_off:
      return predicated_off;
    case Tint::inactive:
      return inactive;
    case Tint::excess:
      return excess;
    case Tint::local:
      return local;
    case Tint::arithmetic:
      return arithmetic;
    case Tint::fetching:
      return fetching;
    case Tint::neutral:
      break;
  }
  return faint_text;
}

QFont text_font() { return QGuiApplication::font(); }

QFont heading_font(double scale) {
  QFont font = text_font();
  font.setBold(true);
  font.setPointSizeF(text_points() * scale);
  return font;
}

QFont code_font() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setStyleHint(QFont::Monospace);
  font.setPointSizeF(text_points() * std::pow(1.1, code_zoom));
  return font;
}

void set_code_zoom(int steps) { code_zoom = steps; }

QPalette palette_for(const Theme& theme) {
  QPalette palette(theme.dark ? theme.rule : theme.panel, theme.panel);
  for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, theme.working.darker(theme.dark ? 80 : 125));
  }
  palette.setColor(QPalette::Base, theme.background);
  palette.setColor(QPalette::PlaceholderText, theme.faint_text);
  return palette;
}

}  // namespace lanescope::ui
