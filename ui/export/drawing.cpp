#include "ui/export/drawing.hpp"

#include <QBuffer>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QScreen>
#include <QSvgGenerator>

#include "core/support/error.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {
namespace {

QString ending_of(const fs::path& path) { return qt(path.extension().string()).toLower(); }

// The painters measure text for the screen, so every device has to take points for as many pixels.
int screen_resolution() { return qRound(QGuiApplication::primaryScreen()->logicalDotsPerInchY()); }

void write_png(const QImage& image, QBuffer& out) {
  constexpr int quality = 70;  // for a PNG this sets the effort: half the time of the default, for a tenth more bytes
  if (!image.save(&out, "PNG", quality)) throw Error("The picture is too large to make. Choose fewer rows.");
}

void write_svg(const Drawing& drawing, QBuffer& out) {
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setResolution(screen_resolution());
  svg.setSize(drawing.size);
  svg.setViewBox(QRect({}, drawing.size));
  svg.setTitle("Lanescope");
  svg.setDescription("Thread activity of a CUDA kernel");
  QPainter painter(&svg);
  drawing.paint(painter);
  painter.end();
  // Qt escapes only markup, and XML has no way at all to write these.
  static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
  out.buffer() = QString::fromUtf8(out.data()).replace(forbidden, QString(QChar::ReplacementCharacter)).toUtf8();
}

// Each page is as large as its drawing, so a single one goes into a paper with no cropping.
void write_pdf(const std::vector<Drawing>& pages, QBuffer& out) {
  QPdfWriter pdf(&out);
  pdf.setResolution(screen_resolution());
  pdf.setTitle(pages.front().title);
  pdf.setCreator("Lanescope");
  QPainter painter;
  for (const Drawing& page : pages) {
    const QPageSize size(QSizeF(page.size) / screen_resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch);
    pdf.setPageLayout({size, QPageLayout::Portrait, {}});
    painter.isActive() ? pdf.newPage() : painter.begin(&pdf);
    page.paint(painter);
  }
}

}  // namespace

QImage draw_image(const Drawing& drawing, int scale) {
  QImage image(drawing.size * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  image.setText("Title", drawing.title);
  image.setText("Description", drawing.description);
  QPainter painter(&image);
  drawing.paint(painter);
  return image;
}

bool has_pages(const fs::path& path) { return ending_of(path) == ".pdf"; }

void save_drawings(const std::vector<Drawing>& pages, int scale, const fs::path& path) {
  QBuffer out;
  out.open(QIODevice::WriteOnly);
  if (has_pages(path)) {
    write_pdf(pages, out);
  } else if (ending_of(path) == ".png") {
    write_png(draw_image(pages.front(), scale), out);
  } else if (ending_of(path) == ".svg") {
    write_svg(pages.front(), out);
  } else {
    throw Error("Cannot export {}: the format is not known. End the name in .png, .svg or .pdf.", path.string());
  }
  replace_file(path, {out.data().constData(), static_cast<std::size_t>(out.size())});
}

}  // namespace lanescope::ui
