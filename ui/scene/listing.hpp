// The rows of a pane. A row is made when it is asked for, so a long listing costs no more than a short one.
#pragma once

#include <set>

#include "core/topics/all_topics.hpp"
#include "ui/basics/theme.hpp"
#include "ui/scene/folds.hpp"
#include "ui/scene/highlighter.hpp"

namespace lanescope::ui {

// A note's number beside its rows. Those that overlap get different lanes.
struct Callout {
  RowRange rows;
  int number = 0;
  int lane = 0;
};

// Lane 0 is next to the code.
struct BranchArrow {
  int from = 0;
  int to = 0;
  bool is_divergent = false;
  int lane = 0;
  bool shares_lane = false;  // thousands may, so it is drawn only where it starts
};

// A column of numbers between the share and the bar.
struct RowColumn {
  QString title;
  QString meaning;
  int letters = 0;
  std::function<QString(int row)> text;  // for a row that ran
};

// Some letters of a row that stand out.
struct TextMark {
  int start = 0;
  int length = 0;
  bool is_underlined = false;
};
using TextMarks = std::map<int, std::vector<TextMark>>;  // by row

// What the user has chosen to see of every listing.
struct Look {
  NumberColumns columns;
  bool folds_cold_code = false;
  bool shows_live_registers = false;
};

class Listing {
 public:
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;
  virtual ~Listing() = default;

  [[nodiscard]] virtual int size() const = 0;
  [[nodiscard]] virtual QString label(int row) const = 0;  // its line number or offset
  [[nodiscard]] virtual QString text(int row) const = 0;
  [[nodiscard]] virtual std::optional<Counts> counts(int row) const = 0;  // none: the row has no code
  // In rising order.
  [[nodiscard]] virtual std::vector<std::uint32_t> instructions_in(RowRange rows) const = 0;
  [[nodiscard]] virtual std::optional<int> row_of(std::uint32_t instruction) const = 0;
  // The rows that hold any of these, in order.
  [[nodiscard]] std::vector<int> rows_holding(std::span<const std::uint32_t> instructions) const;
  void add_callout(RowRange rows, int number);
  [[nodiscard]] virtual QString about_text(int /*row*/) const { return {}; }
  [[nodiscard]] bool is_cause(int row) const { return causes_.contains(row); }
  [[nodiscard]] virtual bool repeats_others(int /*row*/) const { return false; }
  [[nodiscard]] QList<QTextLayout::FormatRange> formats(int row, bool dark) const {
    return highlighter_.formats(row, dark);
  }
  [[nodiscard]] std::vector<TextMark> marks_on(int row) const;
  [[nodiscard]] RowRange selection() const;
  // The row to bring into view: the current one, or one that is related.
  [[nodiscard]] std::optional<int> focus() const;

  // Goes on to the next stretch of the related rows.
  void step_through_related();

  void set_look(const Look& look);
  [[nodiscard]] QString describe(const Fold& fold) const;
  // How many rows it takes on the screen, where a fold is one.
  [[nodiscard]] int positions() const { return folds.position_of(size()); }
  // Up to `count` of them, placed so that they show the selection.
  [[nodiscard]] RowRange positions_around_selection(int count) const;

  std::vector<RowColumn> columns;
  Folds folds;
  std::string_view row_name;
  QString label_title;
  QString text_title;
  int label_length = 0;
  const Topic& topic;         // what its bars show
  Counts total;               // of the kernel
  Counts hottest;             // of the row that ran most
  std::uint64_t largest = 0;  // of any row, in the topic's unit

  std::vector<std::pair<int, std::uint64_t>> lost_by_row;  // of those that lose any, in order
  std::vector<Callout> callouts;
  int callout_lanes = 0;
  std::vector<BranchArrow> arrows;
  int arrow_lanes = 0;

  // The selection: the row that was chosen, where its range began, and the rows that belong to it, in order.
  std::optional<int> current;
  std::optional<int> anchor;
  std::optional<int> stepped_to;  // the related row to show, rather than the hottest
  std::vector<int> related;
  QColor Theme::* related_tint = &Theme::related_row;
  TextMarks marks;
  QString sought;  // it is marked wherever it stands

 protected:
  Listing(const KernelCounts& counts, const Topic& shown, Highlighter highlighter)
      : topic(shown), total(counts.total()), code_(counts.kernel().code), highlighter_(std::move(highlighter)) {}

  // For the rows that have code of their own, in order.
  void weigh_row(int row, const Counts& counts);
  static QString one_row(std::string_view text);

  std::set<int> causes_;  // the rows that make threads idle

 private:
  void add_live_registers();

  const Code& code_;
  std::vector<std::uint8_t> live_registers_;  // by instruction, once they have been asked for
  mutable Highlighter highlighter_;
};

}  // namespace lanescope::ui
