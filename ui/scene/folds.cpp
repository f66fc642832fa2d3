#include "ui/scene/folds.hpp"

#include <numeric>

#include "ui/scene/listing.hpp"

namespace lanescope::ui {
namespace {

constexpr int context_rows = 3;
constexpr int fewest_folded_rows = 8;
// Fewer rows that ran are more likely a kernel's prologue, which its reader needs.
constexpr int fewest_folded_rows_that_ran = 32;
constexpr double cold_share_of_hottest = 0.01;
constexpr double most_folded_share = 0.02;

template <typename Test>
std::vector<RowRange> stretches_in(RowRange rows, Test test) {
  std::vector<RowRange> stretches;
  for (int row = rows.first; row <= rows.last(); ++row) {
    if (!test(row)) continue;
    if (stretches.empty() || stretches.back().last() != row - 1) stretches.push_back({row, 0});
    ++stretches.back().count;
  }
  return stretches;
}

}  // namespace

Folds::Folds(std::vector<Fold> in_order) : folds_(std::move(in_order)) {
  int hidden = 0;
  for (Fold& fold : folds_) {
    fold.position = fold.rows.first - hidden;
    hidden += fold.rows.count - 1;
  }
}

int Folds::position_of(int row) const {
  const Fold* fold = last_from(row);
  return fold == nullptr ? row : fold->position + std::max(0, row - fold->rows.last());
}

RowRange Folds::positions_of(RowRange rows) const {
  const int first = position_of(rows.first);
  return {first, rows.count == 0 ? 0 : position_of(rows.last()) - first + 1};
}

int Folds::row_at(int position) const {
  const auto later = std::ranges::lower_bound(folds_, position, {}, &Fold::position);
  return later == folds_.begin() ? position : (later - 1)->rows.last() + position - (later - 1)->position;
}

RowRange Folds::rows_at(RowRange positions) const {
  const int first = row_at(positions.first);
  return {first, row_at(positions.last() + 1) - first};
}

const Fold* Folds::around(int row) const {
  const Fold* fold = last_from(row);
  return fold != nullptr && fold->rows.contains(row) ? fold : nullptr;
}

void Folds::open(int row) {
  if (std::erase_if(folds_, [&](const Fold& fold) { return fold.rows.contains(row); }) > 0) *this = Folds(folds_);
}

const Fold* Folds::last_from(int row) const {
  const auto later = std::ranges::upper_bound(folds_, row, {}, [](const Fold& fold) { return fold.rows.first; });
  return later == folds_.begin() ? nullptr : &*(later - 1);
}

Folds cold_stretches(const Listing& listing) {
  std::vector<double> shares(listing.size());
  for (int row = 0; row < listing.size(); ++row)
    shares[row] = listing.counts(row).value_or(Counts()).share_of(listing.total);
  const auto shares_of = [&](RowRange rows) { return std::span(shares).subspan(rows.first, rows.count); };
  const auto sum_of = [&](RowRange rows) { return std::reduce(shares_of(rows).begin(), shares_of(rows).end()); };

  std::vector<Fold> folds;
  const auto fold = [&](RowRange stretch) {
    const int first = stretch.first == 0 ? 0 : stretch.first + context_rows;
    const int last = stretch.last() == listing.size() - 1 ? stretch.last() : stretch.last() - context_rows;
    if (const RowRange rows{first, last - first + 1}; rows.count >= fewest_folded_rows)
      folds.push_back({rows, sum_of(rows)});
  };
  const double cold_share = cold_share_of_hottest * listing.hottest.share_of(listing.total);
  const auto is_cold = [&](int row) { return shares[row] < cold_share && !listing.is_cause(row); };
  for (const RowRange cold : stretches_in({0, listing.size()}, is_cold)) {
    const auto rows_that_ran = cold.count - std::ranges::count(shares_of(cold), 0.0);
    if (rows_that_ran >= fewest_folded_rows_that_ran && sum_of(cold) < most_folded_share) {
      fold(cold);
    } else {
      std::ranges::for_each(stretches_in(cold, [&](int row) { return shares[row] == 0; }), fold);
    }
  }
  return Folds(std::move(folds));
}

}  // namespace lanescope::ui
