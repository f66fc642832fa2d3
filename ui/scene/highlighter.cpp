#include "ui/scene/highlighter.hpp"

#include <KSyntaxHighlighting/AbstractHighlighter>
#include <KSyntaxHighlighting/Definition>
#include <KSyntaxHighlighting/Format>
#include <KSyntaxHighlighting/Repository>
#include <KSyntaxHighlighting/State>
#include <KSyntaxHighlighting/Theme>

#include <mutex>

namespace lanescope::ui {
namespace {

namespace syntax = KSyntaxHighlighting;

// An export draws on a worker thread, and the library is not made for two at once.
std::mutex library_mutex;

syntax::Repository& repository() {
  // Never destroyed: its destructor needs the application, which is gone by the time that statics are.
  static syntax::Repository* const instance = [] {
    auto* loaded = new syntax::Repository;
    loaded->addCustomSearchPath(":/lanescope");
    return loaded;
  }();
  return *instance;
}

}  // namespace

class Highlighter::Engine : public syntax::AbstractHighlighter {
 public:
  // `context` is how many earlier lines are read to find an open comment or string.
  Engine(const syntax::Definition& language, LineText text, int context) : text_(std::move(text)), context_(context) {
    AbstractHighlighter::setDefinition(language);
  }

  QList<QTextLayout::FormatRange> formats(int line, bool dark) {
    if (line < first_ || line > first_ + std::ssize(states_) + context_) {
      first_ = std::max(0, line - context_);
      states_.assign(1, {});
    }
    wanted_ = false;
    for (int next = first_ + static_cast<int>(states_.size()) - 1; next < line; ++next) {
      states_.push_back(highlightLine(QStringView(text_(next)), states_.back()));
    }

    wanted_ = true;
    is_dark_ = dark;
    colors_ = repository().defaultTheme(dark ? syntax::Repository::DarkTheme : syntax::Repository::LightTheme);
    ranges_.clear();
    highlightLine(QStringView(text_(line)), states_[line - first_]);
    return ranges_;
  }

 protected:
  void applyFormat(int offset, int length, const syntax::Format& format) override {
    // Coloured punctuation would compete with the bars.
    if (!wanted_ || format.isDefaultTextStyle(colors_) || format.textStyle() == syntax::Theme::Operator) return;
    QTextCharFormat style;
    // The library's dark theme has built-in names in the grey of code that never ran.
    const bool is_grey = is_dark_ && format.textStyle() == syntax::Theme::BuiltIn;
    style.setForeground(is_grey ? QColor(0xd2a8ff) : format.textColor(colors_));
    if (format.isBold(colors_)) style.setFontWeight(QFont::Bold);
    ranges_.append({offset, length, style});
  }

 private:
  LineText text_;
  int context_;
  int first_ = 0;
  std::vector<syntax::State> states_{1};  // at the start of each line, from `first_` on
  bool wanted_ = false;
  bool is_dark_ = false;
  syntax::Theme colors_;
  QList<QTextLayout::FormatRange> ranges_;
};

Highlighter Highlighter::for_source(const QString& path, LineText text) {
  constexpr int context = 400;
  const std::scoped_lock lock(library_mutex);
  const QString language = path.endsWith(".py") ? "Python" : "Lanescope CUDA";
  return Highlighter(std::make_unique<Engine>(repository().definitionForName(language), std::move(text), context));
}

Highlighter Highlighter::for_sass(LineText text) {
  const std::scoped_lock lock(library_mutex);
  return Highlighter(std::make_unique<Engine>(repository().definitionForName("Lanescope SASS"), std::move(text), 0));
}

Highlighter::Highlighter(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Highlighter::Highlighter(Highlighter&& other) noexcept = default;
Highlighter::~Highlighter() = default;

QList<QTextLayout::FormatRange> Highlighter::formats(int line, bool dark) {
  const std::scoped_lock lock(library_mutex);
  return engine_->formats(line, dark);
}

}  // namespace lanescope::ui
