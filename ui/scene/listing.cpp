#include "ui/scene/listing.hpp"

#include "core/sass/live_registers.hpp"
#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

QString Listing::one_row(std::string_view text) {
  constexpr std::size_t max_length = 1000;  // generated code can have lines of megabytes
  QString row = qt(text.substr(0, max_length));
  // They would break the row, and SVG allows none of them.
  for (QChar& letter : row) {
    if (letter != '\t' && !letter.isSurrogate() && (!letter.isPrint() || letter.isSpace())) letter = ' ';
  }
  return row;
}

void Listing::weigh_row(int row, const Counts& counts) {
  if (counts.slots() > hottest.slots()) hottest = counts;
  largest = std::max(largest, topic.whole(counts));
  if (topic.lost(counts) > 0) lost_by_row.emplace_back(row, topic.lost(counts));
}

std::vector<int> Listing::rows_holding(std::span<const std::uint32_t> instructions) const {
  std::vector<int> rows;
  for (const std::uint32_t instruction : instructions) {
    if (const std::optional<int> row = row_of(instruction)) rows.push_back(*row);
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

void Listing::step_through_related() {
  if (related.empty()) return;
  const auto here = std::ranges::lower_bound(related, focus());
  const auto end_of_stretch = std::adjacent_find(here, related.end(), [](int row, int next) { return next > row + 1; });
  stepped_to = end_of_stretch == related.end() ? related.front() : *(end_of_stretch + 1);
}

std::optional<int> Listing::focus() const {
  if (current || related.empty()) return current;
  if (stepped_to) return stepped_to;
  return std::ranges::max(related, {}, [this](int row) {
    const Counts own = counts(row).value_or(Counts());
    return std::pair(topic.losses_lie_on_their_cause ? topic.lost(own) : 0, topic.whole(own));
  });
}

RowRange Listing::selection() const {
  if (!current) return {};
  return {std::min(*current, anchor.value_or(*current)), std::abs(*current - anchor.value_or(*current)) + 1};
}

void Listing::add_callout(RowRange rows, int number) {
  folds.open(rows.first);
  folds.open(rows.last());
  Callout added{rows, number};
  constexpr int max_lanes = 16;  // more would push the code off the screen, so they share the last
  std::array<bool, max_lanes> taken{};
  for (const Callout& other : callouts) taken[other.lane] |= other.rows.overlaps(rows);
  while (taken[added.lane] && added.lane < max_lanes - 1) ++added.lane;
  callouts.push_back(added);
  callout_lanes = std::max(callout_lanes, added.lane + 1);
}

void Listing::set_look(const Look& look) {
  columns.clear();
  for (const NumberColumn* column : columns_for(topic, look.columns, total)) {
    // No row's count is longer than the kernel's.
    const std::size_t letters = std::max(column->least_letters, column->text(total).size());
    columns.push_back({qt(column->title), qt(column->meaning), static_cast<int>(letters),
                       [this, column](int row) { return qt(column->text(counts(row).value())); }});
  }
  if (look.shows_live_registers && code_.has_sass()) add_live_registers();
  folds = look.folds_cold_code ? cold_stretches(*this) : Folds();
}

void Listing::add_live_registers() {
  if (live_registers_.empty()) live_registers_ = live_registers(code_, FlowGraph(code_, {}));
  const auto text = [this, peak = std::ranges::max(live_registers_)](int row) {
    std::uint8_t most = 0;
    for (const std::uint32_t i : instructions_in({row, 1})) most = std::max(most, live_registers_[i]);
    return (most == peak ? "▲ " : "") + QString::number(most);
  };
  columns.push_back(
      {"Live", "The most registers that hold a value here. ▲ marks the kernel's peak, which sets how many it needs.", 5,
       text});
}

std::vector<TextMark> Listing::marks_on(int row) const {
  std::vector<TextMark> found = marks.contains(row) ? marks.at(row) : std::vector<TextMark>();
  const QString letters = sought.isEmpty() ? QString() : text(row);
  for (qsizetype at = 0; !letters.isEmpty() && (at = letters.indexOf(sought, at, Qt::CaseInsensitive)) >= 0;
       at += sought.size())
    found.push_back({static_cast<int>(at), static_cast<int>(sought.size())});
  return found;
}

QString Listing::describe(const Fold& fold) const {
  const std::string rows = counted(fold.rows.count, row_name);
  return qt(fold.share == 0 ? rows + " that this kernel did not run"
                            : rows + ", " + percent(fold.share, 1) + " of the kernel");
}

RowRange Listing::positions_around_selection(int count) const {
  count = std::min(count, positions());
  const RowRange all =
      related.empty() ? RowRange() : folds.positions_of({related.front(), related.back() - related.front() + 1});
  const int middle =
      all.count > 0 && all.count <= count ? all.first + all.count / 2 : folds.position_of(focus().value_or(0));
  return {std::clamp(middle - count / 2, 0, positions() - count), count};
}

}  // namespace lanescope::ui
