#include "ui/painting/activity_painter.hpp"

#include "core/support/text.hpp"
#include "ui/painting/distribution_painter.hpp"

namespace lanescope::ui {
namespace {

constexpr int panel_margin = 12;
constexpr double headline_scale = 1.2;
constexpr const char* widest_label = "Caused by";

bool has_bar(const Activity& activity) { return activity.counts && activity.topic->whole(*activity.counts) > 0; }

struct ActivityLayout {
  ActivityLayout(const QRect& area, const Activity& activity) {
    const int line = QFontMetrics(text_font()).height() + 4;
    const QRect inner = area.adjusted(panel_margin, panel_margin - 2, -panel_margin, -panel_margin);
    title = {inner.topLeft(), QSize(inner.width(), line)};
    warp = {inner.left(), title.bottom() + 8, static_cast<int>(warp_size) * (line * 2 / 3), line};
    numbers = {inner.left(), warp.bottom() + 6, warp.width(), line};

    const int words_left = has_bar(activity) ? warp.right() + 2 * panel_margin : inner.left();
    // In a narrow panel the words are cut off, rather than wrapped into a column that is taller than the screen.
    headline = {words_left, warp.top(), std::max(inner.right() - words_left, 14 * line), line};
    const QFontMetrics metrics(text_font());
    const int indent = activity.explanation.remedy.empty() ? 0 : metrics.horizontalAdvance(widest_label) + panel_margin;
    words_bottom = numbers.top();
    for (const auto& [label, text] : activity.explanation.rows()) {
      if (indent > 0) labels.emplace_back(QRect(words_left, words_bottom, indent, line), qt(label));
      const QRect room(words_left + indent, words_bottom + 2, headline.width() - indent, 0);
      paragraphs.emplace_back(room.adjusted(0, 0, 0, metrics.boundingRect(room, Qt::TextWordWrap, qt(text)).height()),
                              qt(text));
      words_bottom = paragraphs.back().first.bottom() + 3;
    }
    for (const auto& [label, all] : {std::pair("Caused by", &activity.explanation.causes),
                                     {activity.explanation.affected_label, &activity.explanation.affected}}) {
      if (all->empty()) continue;
      place_links(label, *all, {headline.left(), words_bottom, headline.width(), line}, widest_label);
      words_bottom += line;
    }
    // Beside the title, where they cost no height.
    context = title.adjusted(QFontMetrics(heading_font()).horizontalAdvance(activity.title) + panel_margin, 0, 0, 0);
    QRect rest =
        context.adjusted(QFontMetrics(text_font()).horizontalAdvance(activity.context) + 2 * panel_margin, 0, 0, 0);
    for (const auto& [label, all] :
         {std::pair("Written at", &activity.written_at), {"Inlined at", &activity.inlined_at}}) {
      if (!all->empty() && rest.width() > 6 * line) rest.setLeft(place_links(label, *all, rest, label));
    }
    const std::size_t parts =
        std::max(main_topic().bar->parts.size(), has_bar(activity) ? activity.topic->bar->parts.size() : 0);
    const int numbers_bottom = numbers.top() + static_cast<int>(parts) * line;
    charts = {warp.left(), numbers_bottom + 6, warp.width(), distribution_height()};
    bottom = std::max(activity.explanation.charts ? charts.bottom() : numbers_bottom, words_bottom) + panel_margin - 2;
  }

  // As many as fit on the row, after room for the `widest` label. Returns where they end.
  int place_links(const char* label, const std::vector<Link>& all, const QRect& row, const char* widest) {
    const QFontMetrics metrics(text_font());
    labels.emplace_back(row, label);
    int left = row.left() + metrics.horizontalAdvance(widest) + panel_margin;
    for (const Link& link : all) {
      const QRect area(left, row.top(), metrics.horizontalAdvance(qt(link.text)) + 2, row.height());
      if (area.right() > row.right() && &link != all.data()) break;
      links.push_back({area & row, &link});
      left = area.right() + panel_margin * 3 / 2;
    }
    return left;
  }

  QRect title;
  QRect context;
  QRect warp;
  QRect numbers;  // the first of three rows
  QRect charts;
  QRect headline;
  std::vector<std::pair<QRect, QString>> paragraphs;
  std::vector<std::pair<QRect, QString>> labels;
  std::vector<PlacedLink> links;
  int words_bottom;
  int bottom;
};

// The counts are sums, so this is a bar with 32 marks on it, not a mask: it does not say which threads work.
void paint_thread_marks(QPainter& painter, const QRect& area, const Theme& theme) {
  const int cell = area.width() / static_cast<int>(warp_size);
  for (int x = cell; x < area.width(); x += cell)
    painter.fillRect(area.left() + x, area.top(), 1, area.height(), theme.panel);
}

void paint_numbers(QPainter& painter, QRect row, const Counts& counts, const Topic& topic, const Theme& theme) {
  for (const Bar::Part& kind : topic.bar->parts) {
    const std::uint64_t amount = kind.amount(counts);
    const auto number = [&](double right, const std::string& text, const QColor& color) {
      paint_text(painter, {row.topLeft(), QSize(qRound(row.width() * right), row.height())}, qt(text), text_font(),
                 color, Qt::AlignRight);
    };
    paint_key(painter, row, kind, theme);
    if (!counts[kind.needs]) {
      number(1, "not measured", theme.faint_text);
      row.translate(0, row.height());
      continue;
    }
    if (topic.bar->is_a_warp) number(0.41, describe_threads(counts.threads_per_warp(amount)), theme.text);
    number(0.57, percent(Counts::ratio(amount, topic.whole(counts)), 1), theme.text);
    number(1, counted(amount, topic.bar->unit), theme.faint_text);
    row.translate(0, row.height());
  }
}

}  // namespace

int activity_height(const Activity& activity, int width) { return ActivityLayout({0, 0, width, 0}, activity).bottom; }

std::vector<PlacedLink> activity_links(const Activity& activity, int width) {
  return ActivityLayout({0, 0, width, 0}, activity).links;
}

void paint_activity(QPainter& painter, const QRect& area, const Activity& activity, const Theme& theme) {
  const ActivityLayout layout(area, activity);
  painter.fillRect(area, theme.panel);
  painter.fillRect(area.left(), area.top(), area.width(), 1, theme.rule);

  paint_text(painter, layout.title, activity.title, heading_font(), theme.text);
  paint_text(painter, layout.context, activity.context, text_font(), theme.faint_text);
  if (has_bar(activity)) {
    paint_bar(painter, layout.warp, *activity.counts, *activity.topic, theme);
    if (activity.topic->bar->is_a_warp) paint_thread_marks(painter, layout.warp, theme);
    paint_numbers(painter, layout.numbers, *activity.counts, *activity.topic, theme);
  }
  if (activity.explanation.charts) paint_distribution(painter, layout.charts, *activity.explanation.charts, theme);
  paint_text(painter, layout.headline, qt(activity.explanation.headline), heading_font(headline_scale), theme.text);
  painter.setFont(text_font());
  for (const auto& [room, text] : layout.paragraphs) painter.drawText(room, Qt::TextWordWrap, text);
  for (const auto& [row, label] : layout.labels) paint_text(painter, row, label, text_font(), theme.faint_text);
  QFont underlined = text_font();
  underlined.setUnderline(true);
  for (const PlacedLink& placed : layout.links)
    paint_text(painter, placed.area, qt(placed.link->text), underlined, theme.text);
}

}  // namespace lanescope::ui
