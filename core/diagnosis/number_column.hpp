#pragma once

#include "core/analysis/counts.hpp"

namespace lanescope {

// A number that can stand beside a row's bar.
struct NumberColumn {
  std::string_view name;  // for the command line and the settings
  std::string_view title;
  std::string_view meaning;                // with its formula
  std::string (*text)(const Counts& row);  // empty if there is nothing to say
  bool is_always_shown = false;            // in its own topic
  std::size_t least_letters = 5;
  bool is_shown_in_other_topics = false;  // if its own was measured
};

// "n/a", nothing for 0, or "1,234".
std::string count_text(bool is_measured, std::uint64_t count);

template <Metric Counted>
std::string count_of(const Counts& row) {
  return count_text(row[Counted].has_value(), row.sum(Counted));
}

}  // namespace lanescope
