// Finds rows to go to, and turns rows into text.
#pragma once

#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// Both start after the selection, go by `step`, which is 1 or -1, and wrap round.
std::optional<int> next_row_with(const Listing& listing, const QString& text, int step);
// In the order of lost slots, the most first. A step of 0 gives that row.
std::optional<int> next_hot_row(const Listing& listing, int step);
// "3 of 12 lines", with the selection on the third that holds this text.
QString describe_matches(const Listing& listing, const QString& text);

// With a tab between label, share, working threads, the chosen columns and code.
QString rows_as_text(const Listing& listing, RowRange rows);

}  // namespace lanescope::ui
