#include "ui/widgets/heat_scroll_bar.hpp"

#include <QPainter>
#include <QStyleOptionSlider>
#include <cmath>

namespace lanescope::ui {

void HeatScrollBar::set_listing(const Listing* listing) {
  constexpr int max_parts = 200;
  heat_.assign(listing == nullptr ? 0 : std::min(listing->positions(), max_parts), 0);
  if (heat_.empty()) return;
  for (const auto& [row, lost] : listing->lost_by_row)
    heat_[listing->folds.position_of(row) * heat_.size() / listing->positions()] += static_cast<double>(lost);
  tint_ = listing->topic.tint;
  const double most = std::max(1.0, std::ranges::max(heat_));
  for (double& heat : heat_) heat /= most;
  update();
}

void HeatScrollBar::paintEvent(QPaintEvent* event) {
  QScrollBar::paintEvent(event);
  QStyleOptionSlider option;
  initStyleOption(&option);
  const QRect groove = style()->subControlRect(QStyle::CC_ScrollBar, &option, QStyle::SC_ScrollBarGroove, this);
  const double step = groove.height() / static_cast<double>(std::max<std::size_t>(1, heat_.size()));
  const QColor color = Theme::matching(palette())[tint_];
  QPainter painter(this);
  for (std::size_t part = 0; part < heat_.size(); ++part) {
    if (heat_[part] < 0.01) continue;
    painter.setOpacity(std::sqrt(heat_[part]));
    painter.fillRect(
        QRectF(groove.right() - 4, groove.top() + static_cast<double>(part) * step, 4, std::max(2.0, step)), color);
  }
}

}  // namespace lanescope::ui
