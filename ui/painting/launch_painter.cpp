#include "ui/painting/launch_painter.hpp"

#include <format>

#include "core/support/text.hpp"
#include "ui/painting/what_if_chart.hpp"

namespace lanescope::ui {
namespace {

constexpr int launch_margin = 12;
constexpr double section_scale = 1.2;

// `start` is where its bar begins: a part stands under its stretch of the whole.
void paint_budget_row(QPainter& painter, const QRect& area, const BudgetRow& row, double start, const Theme& theme) {
  const int letter = QFontMetrics(text_font()).horizontalAdvance('0');
  const QFont font = row.depth == 0 || row.part == BudgetRow::Part::sum ? heading_font() : text_font();
  const auto up_to = [&](int letters) { return QRect(area.topLeft(), QSize(letters * letter, area.height())); };
  paint_text(painter, up_to(38).adjusted(2 * letter * row.depth, 0, 0, 0), qt(row.label), font, theme.text);
  paint_text(painter, up_to(52), qt(row.count.value_or("not measured")), font,
             row.count ? theme.text : theme.faint_text, Qt::AlignRight);
  if (!row.count) return;
  paint_text(painter, up_to(61), qt(percent(row.share, 1)), font, theme.text, Qt::AlignRight);

  const std::array colors{theme.faint_text, theme.working, theme.predicated_off, theme.inactive, theme.excess};
  const QRectF room = area.adjusted(63 * letter, 4, 0, -4);
  if (row.share == 0 || room.width() < 1) return;
  painter.fillRect(QRectF(room.left() + start * (room.width() - 1), room.top(), std::max(1.0, row.share * room.width()),
                          room.height()),
                   colors.at(static_cast<std::size_t>(row.part)));
}

}  // namespace

LaunchPainter::LaunchPainter(const KernelScene& scene, int width)
    : width_(width), line_(QFontMetrics(text_font()).height() + 4) {
  bottom_ += launch_margin;
  if (scene.counts().total().ran()) add_budget(scene.counts());
  bool has_occupancy = false;
  for (const ShapeCounts& counts : scene.kernel().shapes) {
    const std::optional<Residency> residency = residency_of(counts.shape, scene.device());
    if (residency) add_occupancy(*residency, scene.kernel().resources);
    has_occupancy = has_occupancy || residency;
  }
  if (!has_occupancy) add_text(qt(why_no_occupancy), text_font());
}

void LaunchPainter::paint(QPainter& painter, QPoint corner, const Theme& theme) const {
  for (const auto& [area, paint] : blocks_) paint(painter, area.translated(corner), theme);
}

void LaunchPainter::add(int height, Paint paint) {
  blocks_.emplace_back(QRect(launch_margin, bottom_, width_ - 2 * launch_margin, height), std::move(paint));
  bottom_ += height;
}

void LaunchPainter::add_text(const QString& text, const QFont& font) {
  const int height =
      QFontMetrics(font).boundingRect({0, 0, width_ - 2 * launch_margin, 0}, Qt::TextWordWrap, text).height();
  words_ += text;
  add(height + 6, [=](QPainter& painter, const QRect& area, const Theme& theme) {
    painter.setFont(font);
    painter.setPen(theme.text);
    painter.drawText(area, Qt::TextWordWrap, text);
  });
}

void LaunchPainter::add_budget(const KernelCounts& counts) {
  add_text(qt(budget_title), heading_font(section_scale));
  std::array<double, 4> next_start{};  // by depth
  for (const BudgetRow& row : budget_rows(counts)) {
    const double start = next_start.at(row.depth + 1) = next_start.at(row.depth);
    next_start.at(row.depth) += row.share;
    words_ += qt(row.label + ": " + row.count.value_or("not measured"));
    add(line_, [=](QPainter& painter, const QRect& area, const Theme& theme) {
      paint_budget_row(painter, area, row, start, theme);
    });
  }
  bottom_ += 6;
  add_text(qt(join(budget_remarks(counts), "\n")), text_font());
  bottom_ += launch_margin;
}

void LaunchPainter::add_occupancy(const Residency& residency, const Resources& resources) {
  add_text(
      qt(std::format("In blocks of {}: {}", describe_size(*residency.shape->block), describe_occupancy(residency))),
      heading_font(section_scale));
  add_text(qt(join(occupancy_remarks(residency, resources), "\n")), text_font());
  add(9 * line_,
      [charts = what_ifs(residency, resources), residency](QPainter& painter, const QRect& area, const Theme& theme) {
        constexpr int gap = 2 * launch_margin;
        QRect place(area.topLeft(), QSize((area.width() - 2 * gap) / 3, area.height()));
        for (const WhatIf& chart : charts) {
          paint_what_if(painter, place, chart, residency, theme);
          place.translate(place.width() + gap, 0);
        }
      });
  bottom_ += launch_margin;
}

}  // namespace lanescope::ui
