#include "ui/export/picture_files.hpp"

#include <QBuffer>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QScreen>
#include <QSvgGenerator>

#include "core/support/error.hpp"

namespace lanescope::ui {
namespace {

constexpr int max_rows_in_picture = 500;
constexpr int max_rows_in_pdf = 10'000;
constexpr int rows_a_page = 60;

int rows_in(const Frame& frame) { return std::max(frame.source.count, frame.sass.count); }

void check_fits_one_picture(const Frame& frame) {
  if (rows_in(frame) <= max_rows_in_picture) return;
  throw Error("A picture holds at most {} rows. Choose fewer, or export a PDF.", max_rows_in_picture);
}

// The painters measure text for the screen, so every device has to take points for as many pixels.
int screen_resolution() { return qRound(QGuiApplication::primaryScreen()->logicalDotsPerInchY()); }

void write_png(const QImage& image, QBuffer& out) {
  constexpr int quality = 70;  // for a PNG this sets the effort: half the time of the default, for a tenth more bytes
  if (!image.save(&out, "PNG", quality)) throw Error("The picture is too large to make. Choose fewer rows.");
}

void write_svg(const Picture& picture, QBuffer& out) {
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setResolution(screen_resolution());
  svg.setSize(picture.size());
  svg.setViewBox(QRect({}, picture.size()));
  svg.setTitle("Lanescope");
  svg.setDescription("Thread activity of a CUDA kernel");
  QPainter painter(&svg);
  picture.paint(painter);
}

// Each page is as large as its picture, so a single one goes into a paper with no cropping.
void write_pdf(const KernelScene& scene, const Frame& frame, const Theme& theme, QBuffer& out) {
  if (rows_in(frame) > max_rows_in_pdf) throw Error("A PDF holds at most {} rows. Choose fewer.", max_rows_in_pdf);
  const int width = Picture(scene, frame, theme).size().width();
  const std::vector<Frame> pages = pages_of(frame);
  QPdfWriter pdf(&out);
  pdf.setResolution(screen_resolution());
  pdf.setTitle(scene.title());
  pdf.setCreator("Lanescope");
  QPainter painter;
  for (const Frame& page : pages) {
    const Picture picture(scene, page, theme, width, &page == &pages.back());
    const QPageSize size(QSizeF(picture.size()) / screen_resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch);
    pdf.setPageLayout({size, QPageLayout::Portrait, {}});
    painter.isActive() ? pdf.newPage() : painter.begin(&pdf);
    picture.paint(painter);
  }
}

}  // namespace

std::vector<Frame> pages_of(const Frame& frame) {
  std::vector<Frame> pages;
  for (int done = 0; pages.empty() || done < rows_in(frame); done += rows_a_page) {
    const auto part_of = [&](RowRange rows) {
      return RowRange{rows.first + done, std::clamp(rows.count - done, 0, rows_a_page)};
    };
    pages.push_back({part_of(frame.source), part_of(frame.sass)});
  }
  return pages;
}

QImage draw_image(const KernelScene& scene, const Frame& frame, const Theme& theme, int scale) {
  check_fits_one_picture(frame);
  const Picture picture(scene, frame, theme);
  QImage image(picture.size() * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  image.setText("Title", scene.title());
  image.setText("Description",
                scene.subtitle() + '\n' + scene.activity().title + ": " + qt(scene.activity().explanation.headline));
  QPainter painter(&image);
  picture.paint(painter);
  return image;
}

void save_picture(const KernelScene& scene, const Frame& frame, const Theme& theme, int scale, const fs::path& path) {
  const QString extension = qt(path.extension().string()).toLower();
  QBuffer out;
  out.open(QIODevice::WriteOnly);
  if (extension == ".png") {
    write_png(draw_image(scene, frame, theme, scale), out);
  } else if (extension == ".svg") {
    check_fits_one_picture(frame);
    write_svg({scene, frame, theme}, out);
  } else if (extension == ".pdf") {
    write_pdf(scene, frame, theme, out);
  } else {
    throw Error("Cannot export {}: the format is not known. End the name in .png, .svg or .pdf.", path.string());
  }
  replace_file(path, {out.data().constData(), static_cast<std::size_t>(out.size())});
}

}  // namespace lanescope::ui
