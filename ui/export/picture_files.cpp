#include "ui/export/picture_files.hpp"

#include "core/support/error.hpp"

namespace lanescope::ui {
namespace {

constexpr int max_rows_in_pdf = 10'000;
constexpr int rows_a_page = 60;

int rows_in(const Frame& frame) { return std::ranges::max(frame, {}, &RowRange::count).count; }

Drawing drawing_of(const KernelScene& scene, Picture picture) {
  const QSize size = picture.size();
  return {size, [picture = std::move(picture)](QPainter& painter) { picture.paint(painter); }, scene.title(),
          scene.subtitle() + '\n' + scene.activity().title + ": " + qt(scene.activity().explanation.headline)};
}

Drawing one_drawing(const KernelScene& scene, const Frame& frame, const Theme& theme, Surroundings around) {
  if (rows_in(frame) > max_rows_in_picture)
    throw Error("A picture holds at most {} rows. Choose fewer, or export a PDF.", max_rows_in_picture);
  return drawing_of(scene, {scene, frame, theme, around});
}

}  // namespace

std::vector<Frame> pages_of(const Frame& frame) {
  std::vector<Frame> pages;
  for (int done = 0; pages.empty() || done < rows_in(frame); done += rows_a_page) {
    pages.push_back(for_each_pane([&](Pane pane) {
      return RowRange{frame[pane].first + done, std::clamp(frame[pane].count - done, 0, rows_a_page)};
    }));
  }
  return pages;
}

QImage draw_image(const KernelScene& scene, const Frame& frame, const Theme& theme, int scale, Surroundings around) {
  return draw_image(one_drawing(scene, frame, theme, around), scale);
}

void save_picture(const KernelScene& scene, const Frame& frame, const Theme& theme, int scale, const fs::path& path,
                  Surroundings around) {
  if (!has_pages(path)) return save_drawings({one_drawing(scene, frame, theme, around)}, scale, path);
  if (rows_in(frame) > max_rows_in_pdf) throw Error("A PDF holds at most {} rows. Choose fewer.", max_rows_in_pdf);
  const int width = Picture(scene, frame, theme, around).size().width();
  const std::vector<Frame> frames = pages_of(frame);
  std::vector<Drawing> pages;
  pages.reserve(frames.size());
  for (const Frame& page : frames)
    pages.push_back(
        drawing_of(scene, {scene, page, theme, {around.header, around.panel && &page == &frames.back()}, width}));
  save_drawings(pages, scale, path);
}

}  // namespace lanescope::ui
