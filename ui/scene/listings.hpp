// The rows of the two panes. A row is made when it is asked for, so a long listing costs no more than a short one.
#pragma once

#include <set>

#include "core/analysis/lines.hpp"
#include "core/profile/source_text.hpp"
#include "ui/scene/highlighter.hpp"

namespace lanescope::ui {

struct RowRange {
  int first = 0;
  int count = 0;

  [[nodiscard]] int last() const { return first + count - 1; }
  [[nodiscard]] bool contains(int row) const { return row >= first && row <= last(); }
  [[nodiscard]] bool overlaps(RowRange other) const { return first <= other.last() && other.first <= last(); }
};

// A note's number beside its rows. Those that overlap get different lanes.
struct Callout {
  RowRange rows;
  int number = 0;
  int lane = 0;
};

// Lane 0 is next to the code.
struct JumpArrow {
  int from = 0;
  int to = 0;
  bool is_divergent = false;
  int lane = 0;
  bool shares_lane = false;  // thousands may, so it is drawn only where it starts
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
  void add_callout(RowRange rows, int number);
  [[nodiscard]] virtual QString about_text(int /*row*/) const { return {}; }
  [[nodiscard]] bool is_cause(int row) const { return causes_.contains(row); }
  [[nodiscard]] virtual bool repeats_others(int /*row*/) const { return false; }
  [[nodiscard]] QList<QTextLayout::FormatRange> formats(int row, bool dark) const {
    return highlighter_.formats(row, dark);
  }
  [[nodiscard]] RowRange selection() const;
  // The row to bring into view: the current one, or one that is related.
  [[nodiscard]] std::optional<int> focus() const;
  // Up to `count` rows, placed so that they show the selection.
  [[nodiscard]] RowRange rows_around_selection(int count) const;

  QString label_title;
  QString text_title;
  int label_length = 0;
  Counts total;    // of the kernel
  Counts hottest;  // of the row that ran most

  std::vector<std::pair<int, std::uint64_t>> lost_by_row;  // of those that lose any, in order
  std::vector<Callout> callouts;
  int callout_lanes = 0;
  std::vector<JumpArrow> arrows;
  int arrow_lanes = 0;

  // The selection: the row that was chosen, where its range began, and the rows that belong to it, in order.
  std::optional<int> current;
  std::optional<int> anchor;
  std::optional<int> stepped_to;  // the related row to show, rather than the hottest
  std::vector<int> related;

 protected:
  Listing(const KernelCounts& counts, Highlighter highlighter)
      : total(counts.total()), highlighter_(std::move(highlighter)) {}

  std::set<int> causes_;  // the rows that make threads idle

 private:
  mutable Highlighter highlighter_;
};

class SourceListing final : public Listing {
 public:
  SourceListing(const Profile& profile, const KernelCounts& counts, std::uint32_t file, Inlining inlining,
                std::span<const std::uint32_t> causes = {});

  [[nodiscard]] int size() const override { return static_cast<int>(numbers_.size()); }
  [[nodiscard]] QString label(int row) const override { return QString::number(numbers_[row]); }
  [[nodiscard]] QString text(int row) const override;
  [[nodiscard]] std::optional<Counts> counts(int row) const override;

  [[nodiscard]] std::vector<std::uint32_t> instructions_in(RowRange rows) const override;
  [[nodiscard]] bool repeats_others(int row) const override { return line_at(row)->repeats_others; }

  [[nodiscard]] std::uint32_t file() const { return file_; }
  [[nodiscard]] Place place_of(int row) const { return {file_, numbers_[row]}; }
  // The first row with this number or a later one.
  [[nodiscard]] int row_from(std::uint32_t line) const;
  [[nodiscard]] const Line* line_at(int row) const;
  [[nodiscard]] std::optional<int> row_of(std::uint32_t instruction) const;
  // The rows from one line to another.
  [[nodiscard]] RowRange rows_of(std::uint32_t from, std::uint32_t to) const {
    const int first = row_from(from);
    return {first, row_from(to + 1) - first};
  }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

 private:
  std::uint32_t file_;
  SourceText text_;
  std::vector<Line> lines_;
  std::vector<std::uint32_t> numbers_;  // the snapshot's lines, and those past its end that have code
};

class SassListing final : public Listing {
 public:
  SassListing(const KernelCounts& counts, std::span<const std::uint32_t> causes);

  [[nodiscard]] int size() const override { return static_cast<int>(rows_.size()); }
  [[nodiscard]] QString label(int row) const override;
  [[nodiscard]] QString text(int row) const override;
  [[nodiscard]] std::optional<Counts> counts(int row) const override;

  [[nodiscard]] std::vector<std::uint32_t> instructions_in(RowRange rows) const override;
  [[nodiscard]] QString about_text(int row) const override;
  // The rows from one instruction to another.
  [[nodiscard]] RowRange rows_of(std::uint32_t from, std::uint32_t to) const;
  [[nodiscard]] std::optional<std::uint32_t> instruction_at(int row) const;
  [[nodiscard]] std::optional<int> row_of(std::uint32_t instruction) const;

 private:
  struct Row {
    std::uint32_t instruction = 0;
    const Function* heading = nullptr;  // set on the row above a function's first instruction
  };

  const KernelCounts& counts_;
  std::vector<Row> rows_;
};

}  // namespace lanescope::ui
