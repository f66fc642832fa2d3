#pragma once

#include <QString>
#include <string_view>

namespace lanescope::ui {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

// Qt takes a tooltip for HTML if it looks like it, and a template's name does.
inline QString plain_tooltip(const QString& text) {
  return "<qt>" + text.toHtmlEscaped().replace('\n', "<p>") + "</qt>";
}

}  // namespace lanescope::ui
