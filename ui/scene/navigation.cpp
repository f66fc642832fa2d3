#include "ui/scene/navigation.hpp"

#include "core/analysis/descriptions.hpp"
#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

std::optional<int> next_row_with(const Listing& listing, const QString& text, int step) {
  int row = listing.focus().value_or(0);
  for (int left = listing.size(); left > 0; --left) {
    row = (row + step + listing.size()) % listing.size();
    if (listing.text(row).contains(text, Qt::CaseInsensitive)) return row;
  }
  return std::nullopt;
}

QString describe_matches(const Listing& listing, const QString& text) {
  std::uint64_t all = 0;
  std::uint64_t so_far = 0;
  for (int row = 0; row < listing.size(); ++row) {
    if (listing.text(row).contains(text, Qt::CaseInsensitive)) {
      ++all;
      if (row <= listing.current) so_far = all;
    }
  }
  return qt(grouped(so_far) + " of " + counted(all, listing.row_name));
}

std::optional<int> next_hot_row(const Listing& listing, int step) {
  auto rows = listing.lost_by_row;
  if (rows.empty()) return std::nullopt;
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
  const auto here = std::ranges::find_if(rows, [&](const auto& row) { return row.first == listing.current; });
  return here == rows.end() || step == 0
             ? rows.front().first
             : rows[(here - rows.begin() + step + std::ssize(rows)) % std::ssize(rows)].first;
}

QString rows_as_text(const Listing& listing, RowRange rows) {
  QString text;
  for (int row = rows.first; row <= rows.last(); ++row) {
    const Counts counts = listing.counts(row).value_or(Counts());
    const QString share = counts.ran() ? qt(percent(counts.share_of(listing.total), 1)) : "";
    const QString working =
        counts.ran() ? qt(describe_threads(counts.threads_per_warp(counts.working())) + " of 32") : "";
    QStringList cells{listing.label(row), share, working};
    for (const RowColumn& column : listing.columns) cells += counts.ran() ? column.text(row) : "";
    text += cells.join('\t') + '\t' + listing.text(row) + '\n';
  }
  return text;
}

}  // namespace lanescope::ui
