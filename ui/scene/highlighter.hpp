#pragma once

#include <QTextLayout>
#include <functional>
#include <memory>

namespace lanescope::ui {

// Colours the lines that are asked for, and reads no more of the others than it must.
class Highlighter {
 public:
  using LineText = std::function<QString(int)>;

  static Highlighter for_source(const QString& path, LineText text);
  static Highlighter for_sass(LineText text);
  Highlighter(Highlighter&& other) noexcept;
  ~Highlighter();

  QList<QTextLayout::FormatRange> formats(int line, bool dark);

 private:
  class Engine;
  explicit Highlighter(std::unique_ptr<Engine> engine);

  std::unique_ptr<Engine> engine_;
};

}  // namespace lanescope::ui
