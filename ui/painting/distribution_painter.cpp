#include "ui/painting/distribution_painter.hpp"

#include <algorithm>

#include "ui/basics/strings.hpp"
#include "ui/painting/bars.hpp"

namespace lanescope::ui {
namespace {

constexpr int chart_gap = 20;

QFont caption_font() {
  QFont font = text_font();
  font.setPointSizeF(font.pointSizeF() * 0.85);
  return font;
}

int caption_height() { return QFontMetrics(caption_font()).height() + 2; }

struct Chart {
  Distribution::Shares heights;  // the tallest fills the chart
  const char* first;
  QString caption;
  const char* last;
};

void paint_chart(QPainter& painter, const QRect& area, const Chart& chart, const Theme& theme) {
  const int cell = area.width() / static_cast<int>(warp_size);
  const int height = area.height() - caption_height();
  const double tallest = std::ranges::max(chart.heights);
  for (int i = 0; i < std::ssize(chart.heights); ++i) {
    // What happens at all stays visible.
    const int bar = chart.heights[i] > 0 ? std::max(1, qRound(chart.heights[i] / tallest * height)) : 0;
    painter.fillRect(area.left() + i * cell, area.top(), cell - 1, height - bar, theme.background);
    painter.fillRect(area.left() + i * cell, area.top() + height - bar, cell - 1, bar, theme.faint_text);
  }
  const QRect below(area.left(), area.top() + height, cell * static_cast<int>(warp_size) - 1, caption_height());
  const int number_width = QFontMetrics(caption_font()).horizontalAdvance("000");
  paint_text(painter, below, chart.first, caption_font(), theme.faint_text);
  paint_text(painter, below.adjusted(number_width / 2, 0, -number_width, 0), chart.caption, caption_font(), theme.text,
             Qt::AlignHCenter);
  paint_text(painter, below, chart.last, caption_font(), theme.faint_text, Qt::AlignRight);
}

}  // namespace

int distribution_height() { return 3 * caption_height(); }

void paint_distribution(QPainter& painter, const QRect& area, const ThreadCharts& charts, const Theme& theme) {
  const int width = (area.width() - chart_gap) / 2 / static_cast<int>(warp_size) * static_cast<int>(warp_size);
  Distribution::Shares heights{};
  for (unsigned threads = 1; threads <= warp_size; ++threads)
    heights[threads - 1] = charts.threads.share_with(threads, threads);
  paint_chart(painter, {area.topLeft(), QSize(width, area.height())}, {heights, "1", "Active threads", "32"}, theme);
  if (!charts.lanes) return;
  paint_chart(painter, {area.right() + 2 - width, area.top(), width, area.height()},
              {*charts.lanes, "0", qt(charts.lanes_caption), "31"}, theme);
}

}  // namespace lanescope::ui
