#include <gtest/gtest.h>

#include <cmath>

#include "core/topics/all_topics.hpp"
#include "ui/painting/bars.hpp"

namespace lanescope::test {
namespace {

// WCAG's relative luminance: all that is left of a colour in grey print, or without colour vision.
double luminance(const QColor& color) {
  const auto linear = [](double part) {
    return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF());
}

double contrast(const QColor& one, const QColor& other) {
  const double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return std::max(ratio, 1 / ratio);
}

TEST(Themes, BarsDifferInGreyAndTextIsLegible) {
  for (const ui::Theme& theme : {ui::Theme::light(), ui::Theme::night()}) {
    for (const Topic* topic : all_topics()) {
      if (!topic->bar) continue;
      std::vector<QColor> earlier{theme.background};
      for (const Bar::Part& part : topic->bar->parts) {
        for (const QColor& other : earlier) EXPECT_GT(contrast(theme[part.tint], other), 1.6) << part.name;
        if (topic->bar->parts.size() > 3) earlier.resize(1);  // so many cannot all differ, but neighbours do
        earlier.push_back(theme[part.tint]);
      }
    }
    for (const QColor& ground : {theme.background, theme.panel, theme.related_row, theme.warning, theme.error}) {
      EXPECT_GT(contrast(theme.text, ground), 7);
      EXPECT_GT(contrast(theme.faint_text, ground), 4);
    }
  }
}

}  // namespace
}  // namespace lanescope::test
