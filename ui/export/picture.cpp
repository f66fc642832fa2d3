#include "ui/export/picture.hpp"

#include <QBuffer>

#include "core/support/error.hpp"
#include "ui/painting/activity_painter.hpp"
#include "ui/painting/listing_painter.hpp"

namespace lanescope::ui {
namespace {

constexpr int pixel_ratio = 2;
constexpr int picture_margin = 12;
constexpr int min_picture_width = 960;
constexpr int max_pane_width = 1400;
constexpr double title_scale = 1.35;

struct Pane {
  ListingPainter painter;
  RowRange rows;
  int width;

  Pane(const Listing& listing, RowRange shown, const Theme& theme)
      : painter(listing, theme), rows(shown), width(std::min(painter.width_for(shown), max_pane_width)) {}
  [[nodiscard]] int height() const { return painter.header_height() + rows.count * painter.row_height() + 4; }
};

int caption_height() {
  return QFontMetrics(heading_font(title_scale)).height() + legend_size().height() + 2 * picture_margin + 4;
}

void paint_caption(QPainter& painter, const QRect& area, const KernelScene& scene, const Theme& theme) {
  const QRect inner = area.adjusted(picture_margin, picture_margin, -picture_margin, -picture_margin);
  const QRect title(inner.topLeft(), QSize(inner.width(), QFontMetrics(heading_font(title_scale)).height()));
  const int legend_width = legend_size().width();
  paint_text(painter, title.adjusted(0, 0, -legend_width - picture_margin, 0), scene.title(), heading_font(title_scale),
             theme.text);
  paint_legend(painter, title.adjusted(title.width() - legend_width, 0, 0, 0), theme);
  paint_text(painter, inner.adjusted(0, title.height() + 4, 0, 0), scene.subtitle(), text_font(), theme.faint_text);
  painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme.rule);
}

}  // namespace

QImage draw_picture(const KernelScene& scene, const Frame& frame, const Theme& theme) {
  std::vector<Pane> panes;
  if (scene.source() != nullptr) panes.emplace_back(*scene.source(), frame.source, theme);
  if (scene.sass().size() > 0) panes.emplace_back(scene.sass(), frame.sass, theme);
  int panes_width = 0;
  int panes_height = 0;
  for (const Pane& pane : panes) {
    panes_width += pane.width;
    panes_height = std::max(panes_height, pane.height());
  }

  const QFontMetrics metrics(text_font());
  const int width =
      std::max({panes_width, min_picture_width, metrics.horizontalAdvance(scene.subtitle()) + 3 * picture_margin});
  const QRect caption(0, 0, width, caption_height());
  const QRect listings(0, caption.bottom() + 1, width, panes_height);
  const QRect activity(0, listings.bottom() + 1, width, activity_height(scene.activity(), width));
  const QString notices = scene.notices().join('\n');
  const QRect notice_text = metrics.boundingRect(
      {picture_margin, activity.bottom() + picture_margin, width - 2 * picture_margin, 0}, Qt::TextWordWrap, notices);
  const int height = notices.isEmpty() ? activity.bottom() + 1 : notice_text.bottom() + picture_margin;

  QImage picture(QSize(width, height) * pixel_ratio, QImage::Format_RGB32);
  picture.setDevicePixelRatio(pixel_ratio);
  picture.fill(theme.background);
  picture.setText("Title", scene.title());
  picture.setText("Description",
                  scene.subtitle() + '\n' + scene.activity().title + ": " + qt(scene.activity().explanation.headline));
  QPainter painter(&picture);
  paint_caption(painter, caption, scene, theme);
  int left = 0;
  for (const Pane& pane : panes) {
    const int pane_width = &pane == &panes.back() ? width - left : pane.width * width / panes_width;
    pane.painter.paint(painter, {left, listings.top(), pane_width, listings.height()}, pane.rows);
    if (left > 0) painter.fillRect(left, listings.top(), 1, listings.height(), theme.rule);
    left += pane_width;
  }
  paint_activity(painter, activity, scene.activity(), theme);
  painter.fillRect(0, activity.bottom() + 1, width, height, theme.warning);
  painter.setFont(text_font());
  painter.drawText(notice_text.adjusted(0, 0, 1, 0), Qt::TextWordWrap, notices);
  return picture;
}

void save_png(const QImage& picture, const fs::path& path) {
  if (qt(path.extension().string()).toLower() != ".png") {
    throw Error("Cannot export {}: pictures are PNG files. End the name in .png.", path.string());
  }
  constexpr int quality = 70;  // for a PNG this sets the effort: half the time of the default, for a tenth more bytes
  QBuffer buffer;
  if (!picture.save(&buffer, "PNG", quality)) throw Error("The picture is too large to make. Choose fewer lines.");
  replace_file(path, {buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
}

}  // namespace lanescope::ui
