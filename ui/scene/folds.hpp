#pragma once

#include <optional>
#include <vector>

namespace lanescope::ui {

class Listing;

struct RowRange {
  int first = 0;
  int count = 0;

  [[nodiscard]] int last() const { return first + count - 1; }
  [[nodiscard]] bool contains(int row) const { return row >= first && row <= last(); }
  [[nodiscard]] RowRange spanning(RowRange other) const {
    const int start = std::min(first, other.first);
    return {start, std::max(last(), other.last()) - start + 1};
  }
  [[nodiscard]] bool overlaps(RowRange other) const { return first <= other.last() && other.first <= last(); }
};

struct Fold {
  RowRange rows;
  double share = 0;  // of the kernel
  int position = 0;
};

// Stretches of rows that each take one row on the screen. A position counts the rows that are on the screen.
class Folds {
 public:
  Folds() = default;
  explicit Folds(std::vector<Fold> in_order);

  // That of the row, or of the fold that hides it.
  [[nodiscard]] int position_of(int row) const;
  [[nodiscard]] RowRange positions_of(RowRange rows) const;
  // The row there, or the first that the fold there hides.
  [[nodiscard]] int row_at(int position) const;
  [[nodiscard]] RowRange rows_at(RowRange positions) const;
  [[nodiscard]] const Fold* around(int row) const;
  void open(int row);

 private:
  [[nodiscard]] const Fold* last_from(int row) const;

  std::vector<Fold> folds_;
};

// Long stretches that did not run, or hardly did.
Folds cold_stretches(const Listing& listing);

}  // namespace lanescope::ui
