#include "ui/painting/bars.hpp"

namespace lanescope::ui {
namespace {

constexpr int swatch_side = 11;
constexpr int swatch_gap = 6;
constexpr int key_gap = 16;

constexpr const char* cause_key = "Cause";

int key_width(const char* name) {
  return swatch_side + swatch_gap + QFontMetrics(text_font()).horizontalAdvance(name) + 2;
}

}  // namespace

const BarStyle& bar_style(Topic topic) {
  static const BarStyle threads{
      {{"Working", &Theme::working, &Counts::working, Metric::thread_instructions},
       {"Predicated off", &Theme::predicated_off, &Counts::predicated_off, Metric::predicated_on},
       {"Inactive", &Theme::inactive, &Counts::inactive, Metric::thread_instructions}},
      "Threads",
      "A warp runs each instruction for 32 threads at once. A bar shows what they do, on average.\n"
      "Working: they do the instruction.\n"
      "Predicated off: they go through it with no effect, as their condition is false.\n"
      "Inactive: they went another way, have ended, or do not exist.",
      "The 32 thread slots of a warp, from W warp executions, T active threads and P with a true predicate.\n"
      "Grey, working: P ÷ 32W.\nBlue, predicated off: (T − P) ÷ 32W.\nRed, inactive: (32W − T) ÷ 32W.",
      "Share of the kernel: this row's warp instructions ÷ all of the kernel's.",
      "This makes threads idle. Click it to see where."};
  static const BarStyle shared{
      {{"Needed", &Theme::working, &Counts::needed_wavefronts, Metric::shared_wavefronts},
       {"Excess", &Theme::excess, &Counts::excess_wavefronts, Metric::shared_wavefronts}},
      "Wavefronts",
      "Shared memory has 32 banks, and one pass, a wavefront, serves one word of each.\n"
      "Needed: the fewest passes for this much data. A wide access needs several, and a broadcast one.\n"
      "Excess: more passes, because threads want different words of one bank.",
      "Grey, needed: ideal wavefronts ÷ wavefronts.\nOrange, excess: (wavefronts − ideal) ÷ wavefronts.",
      "Share of the kernel: this row's wavefronts ÷ all of the kernel's.",
      "This has bank conflicts."};
  static const BarStyle global{{{"Needed", &Theme::working, &Counts::needed_sectors, Metric::global_sectors},
                                {"Excess", &Theme::excess, &Counts::excess_sectors, Metric::global_sectors},
                                {"Local", &Theme::local, &Counts::local_sectors, Metric::local_sectors}},
                               "Sectors",
                               "Memory moves in sectors of 32 bytes.\nNeeded: the fewest that hold this much data.\n"
                               "Excess: more, because a warp's addresses lie apart or are not aligned.\n"
                               "Local: spilled registers, and a thread's arrays with a varying index.",
                               "Of all global and local sectors.\nGrey, needed: ideal sectors.\nOrange, excess: "
                               "sectors − ideal.\nViolet: local sectors.",
                               "Share of the kernel: this row's sectors ÷ all of the kernel's.",
                               "This moves more sectors than it needs."};
  return *std::array{&threads, &shared, &global, &threads}[static_cast<std::size_t>(topic)];
}

void paint_bar(QPainter& painter, const QRect& area, const Counts& counts, Topic topic, const Theme& theme) {
  std::uint64_t sum = 0;
  int left = 0;
  for (const BarPart& part : bar_style(topic).parts) {
    sum += (counts.*part.amount)();
    const int right = qRound(area.width() * Counts::ratio(sum, counts.whole(topic)));
    if (right > left) painter.fillRect(area.left() + left, area.top(), right - left, area.height(), theme.*part.color);
    left = right;
  }
}

void paint_share(QPainter& painter, const QRect& area, double share, const QColor& color, const Theme& theme) {
  painter.fillRect(area, theme.rule);
  painter.fillRect(area.left(), area.top(), std::max(1, qRound(area.width() * share)), area.height(), color);
}

void paint_cause_mark(QPainter& painter, const QRect& area, const Theme& theme) {
  constexpr double radius = swatch_side / 2.0;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.text);
  painter.translate(QRectF(area).center());
  painter.drawPolygon(QPolygonF({{0, -radius}, {radius, 0}, {0, radius}, {-radius, 0}}));
  painter.restore();
}

int paint_key(QPainter& painter, const QRect& area, const BarPart& kind, const Theme& theme) {
  painter.fillRect(area.left(), area.top() + (area.height() - swatch_side) / 2, swatch_side, swatch_side,
                   theme.*kind.color);
  paint_text(painter, area.adjusted(swatch_side + swatch_gap, 0, 0, 0), kind.name, text_font(), theme.text);
  return key_width(kind.name);
}

QSize legend_size(Topic topic, bool with_cause) {
  if (topic == Topic::launch) return {0, 0};
  int width = with_cause ? key_width(cause_key) : -key_gap;
  for (const BarPart& kind : bar_style(topic).parts) width += key_width(kind.name) + key_gap;
  return {width, QFontMetrics(text_font()).height()};
}

void paint_legend(QPainter& painter, const QRect& area, Topic topic, const Theme& theme, bool with_cause) {
  if (topic == Topic::launch) return;
  QRect rest = area;
  for (const BarPart& kind : bar_style(topic).parts)
    rest.setLeft(rest.left() + paint_key(painter, rest, kind, theme) + key_gap);
  if (!with_cause) return;
  paint_cause_mark(painter, {rest.topLeft(), QSize(swatch_side, rest.height())}, theme);
  paint_text(painter, rest.adjusted(swatch_side + swatch_gap, 0, 0, 0), cause_key, text_font(), theme.text);
}

void paint_text(QPainter& painter, const QRect& area, const QString& text, const QFont& font, const QColor& color,
                Qt::Alignment alignment) {
  painter.setFont(font);
  painter.setPen(color);
  painter.drawText(area, static_cast<int>(alignment) | Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
}

}  // namespace lanescope::ui
