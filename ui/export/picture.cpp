#include "ui/export/picture.hpp"

#include "ui/painting/activity_painter.hpp"

namespace lanescope::ui {
namespace {

constexpr int picture_margin = 12;
constexpr int min_picture_width = 840;
constexpr int max_pane_width = 1400;
constexpr double title_scale = 1.35;

QRect wrapped(const QFont& font, const QString& text, int top, int width, int flags = Qt::TextWordWrap) {
  const QRect room(picture_margin, top, width - 2 * picture_margin, 0);
  return room.adjusted(0, 0, 0, QFontMetrics(font).boundingRect(room, flags, text).height());
}

}  // namespace

Picture::Picture(const KernelScene& scene, const Frame& frame, const Theme& theme, Surroundings around, int least_width)
    : scene_(scene),
      theme_(theme),
      has_header_(around.header),
      panes_(panes_for(scene, frame, theme)),
      width_(std::max(
          {panes_width(), around.header || around.panel || panes_.empty() ? min_picture_width : 0, least_width})),
      notes_(scene, frame, width_),
      title_(wrapped(heading_font(title_scale), scene.title(), picture_margin,
                     width_ - legend_size(scene_.topic()).width() - picture_margin, Qt::TextWrapAnywhere)),
      subtitle_(wrapped(text_font(), scene.subtitle(), title_.bottom() + 5, width_)) {
  if (!scene.topic().bar) launch_.emplace(scene, width_);
  int panes_height = launch_ ? launch_->height() : 0;
  for (const PaintedPane& pane : panes_) {
    panes_height =
        std::max(panes_height, pane.painter.header_height() + pane.rows.count * pane.painter.row_height() + 4);
  }
  listings_ = {0, has_header_ ? subtitle_.bottom() + picture_margin : 0, width_, panes_height};
  activity_ = {0, listings_.bottom() + 1 + notes_.height(), width_,
               around.panel && !launch_ ? activity_height(scene.activity(), width_) : 0};
  notices_ = wrapped(text_font(), scene.notices().join('\n'), activity_.bottom() + picture_margin, width_);
  height_ = scene.notices().empty() ? activity_.bottom() + 1 : notices_.bottom() + picture_margin;
}

std::vector<Picture::PaintedPane> Picture::panes_for(const KernelScene& scene, const Frame& frame, const Theme& theme) {
  std::vector<PaintedPane> panes;
  for (const PaneKind& kind : all_panes) {
    const Listing* listing = scene.listing(kind.pane);
    const RowRange rows = frame[kind.pane];
    if (listing == nullptr || rows.count == 0) continue;
    const ListingPainter painter(*listing, theme);
    panes.push_back({painter, rows, std::min(painter.width_for(rows), max_pane_width)});
  }
  return panes;
}

int Picture::panes_width() const {
  int width = 0;
  for (const PaintedPane& pane : panes_) width += pane.width;
  return width;
}

void Picture::paint(QPainter& painter) const {
  painter.fillRect(0, 0, width_, height_, theme_.background);
  if (has_header_) paint_caption(painter);
  int left = 0;
  for (const PaintedPane& pane : panes_) {
    const int width = &pane == &panes_.back() ? width_ - left : pane.width * width_ / panes_width();
    pane.painter.paint(painter, {left, listings_.top(), width, listings_.height()}, pane.rows);
    if (left > 0) painter.fillRect(left, listings_.top(), 1, listings_.height(), theme_.rule);
    left += width;
  }
  if (launch_) launch_->paint(painter, listings_.topLeft(), theme_);
  notes_.paint(painter, {0, listings_.bottom() + 1}, theme_);
  if (!activity_.isEmpty()) paint_activity(painter, activity_, scene_.activity(), theme_);
  if (scene_.notices().empty()) return;
  painter.fillRect(0, activity_.bottom() + 1, width_, height_ - activity_.bottom(), theme_.warning);
  painter.setFont(text_font());
  painter.setPen(theme_.text);
  painter.drawText(notices_, Qt::TextWordWrap, scene_.notices().join('\n'));
}

void Picture::paint_caption(QPainter& painter) const {
  painter.setFont(heading_font(title_scale));
  painter.setPen(theme_.text);
  painter.drawText(title_, Qt::TextWrapAnywhere, scene_.title());  // a template's name has few spaces
  const QRect legend(title_.right() + picture_margin, title_.top(), legend_size(scene_.topic()).width(),
                     painter.fontMetrics().height());
  paint_legend(painter, legend, scene_.topic(), theme_);
  painter.setFont(text_font());
  painter.setPen(theme_.faint_text);
  painter.drawText(subtitle_, Qt::TextWordWrap, scene_.subtitle());
  painter.fillRect(0, listings_.top() - 1, width_, 1, theme_.rule);
}

}  // namespace lanescope::ui
