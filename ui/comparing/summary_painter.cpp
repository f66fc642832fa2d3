#include "ui/comparing/summary_painter.hpp"

#include "core/analysis/descriptions.hpp"
#include "core/compare/comparison_words.hpp"
#include "core/support/text.hpp"

namespace lanescope::ui {
namespace {

constexpr int summary_margin = 12;
constexpr std::size_t max_findings_shown = 6;
constexpr std::array column_ends{24, 37, 50, 71};  // in letters

int letter_width() { return QFontMetrics(text_font()).horizontalAdvance('0'); }

QString words_on(const ComparisonScene& scene) {
  const Comparison& comparison = scene.opened->comparison;
  std::vector<std::string> lines = finding_changes(comparison, scene.kernel);
  if (const std::size_t all = lines.size(); all > max_findings_shown) {
    lines.resize(max_findings_shown);
    lines.push_back("And " + counted(all - max_findings_shown, "more finding") + '.');
  }
  if (lines.empty()) lines.emplace_back("Neither has a finding.");
  lines.emplace_back();
  const Side side = scene.kernel.counts[after] != nullptr ? after : before;
  const Kernel& kernel = scene.kernel.counts[side]->kernel();
  std::vector<std::string> caveats = caveats_on(comparison, scene.kernel);
  if (caveats.empty())
    caveats.push_back(describe_device(comparison.surveys[side]->profile().devices[kernel.device]) + ", " +
                      describe_launches(kernel) + ", " + describe_blocks(kernel) + '.');
  lines.insert(lines.end(), caveats.begin(), caveats.end());
  if (scene.is_aligned && scene.kernel.is_in_both())
    lines.emplace_back("Lines are paired by their text. Those that differ are tinted.");
  QStringList text;
  for (const std::string& line : lines) text += qt(printable(line));
  return text.join('\n');
}

}  // namespace

SummaryPainter::SummaryPainter(const ComparisonScene& scene, int width)
    : scene_(scene),
      changes_(scene.kernel.changes()),
      words_(words_on(scene)),
      width_(width),
      line_(QFontMetrics(text_font()).height() + 3) {
  table_ = {summary_margin, summary_margin + 2 * line_, column_ends.back() * letter_width(),
            static_cast<int>(changes_.size() + 1) * line_};
  const int left = table_.right() + 2 * summary_margin;
  const QRect room(left, table_.top() + 2, std::max(width - left - summary_margin, 12 * line_), 0);
  words_area_ = room.adjusted(0, 0, 0, QFontMetrics(text_font()).boundingRect(room, Qt::TextWordWrap, words_).height());
  height_ = std::max(table_.bottom(), words_area_.bottom()) + summary_margin;
}

QString SummaryPainter::title() const { return qt(headline_of(scene_.kernel)); }

QString SummaryPainter::text() const {
  QStringList lines{title()};
  for (const Change& change : changes_)
    lines += qt(change.measure->title) + ": " + qt(change.describe()) + ' ' + qt(change.verdict_name());
  return lines.join('\n') + '\n' + words_;
}

void SummaryPainter::paint(QPainter& painter, const Theme& theme) const {
  painter.fillRect(0, 0, width_, height_, theme.background);
  painter.fillRect(0, height_ - 1, width_, 1, theme.rule);
  const int legend_width = legend_size(scene_.topic, false).width();
  const QRect top(summary_margin, summary_margin - 2, width_ - 2 * summary_margin, line_ * 3 / 2);
  paint_text(painter, top.adjusted(0, 0, -legend_width - summary_margin, 0), title(), heading_font(1.35), theme.text);
  paint_legend(painter, top.adjusted(top.width() - legend_width, 0, 0, 0), scene_.topic, theme, false);
  paint_table(painter, theme);
  painter.setFont(text_font());
  painter.setPen(theme.text);
  painter.drawText(words_area_, Qt::TextWordWrap, words_);
}

void SummaryPainter::paint_table(QPainter& painter, const Theme& theme) const {
  int top = table_.top();
  const auto paint_cell = [&](int column, std::string_view text, const QColor& color, const QFont& font = text_font()) {
    paint_text(painter, {table_.left(), top, column_ends.at(column) * letter_width(), line_}, qt(text), font, color,
               column == 0 ? Qt::AlignLeft : Qt::AlignRight);
  };
  for (int column = 0; const char* title : {"In an average launch", "Before", "After", "Change"})
    paint_cell(column++, title, theme.faint_text);
  for (const Change& change : changes_) {
    top += line_;
    paint_cell(0, change.measure->title, theme.text);
    for (const Side side : {before, after})
      paint_cell(1 + side, describe_side(scene_.kernel, change, side), theme.text);
    if (change.describe().empty()) continue;
    paint_cell(3, change.describe_with_verdict(),
               change.verdict() == Change::Verdict::better ? theme.better : theme.worse, heading_font());
  }
}

}  // namespace lanescope::ui
