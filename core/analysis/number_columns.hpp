// The numbers that can stand beside a row's bar.
#pragma once

#include "core/analysis/counts.hpp"

namespace lanescope {

struct NumberColumn {
  std::string_view name;  // for the command line and the settings
  std::string_view title;
  std::string_view meaning;                // with its formula
  std::string (*text)(const Counts& row);  // empty if there is nothing to say
  std::optional<Topic> always_in;
};
using NumberColumns = std::vector<const NumberColumn*>;

std::span<const NumberColumn> all_columns();
// The chosen ones, and the topic's own.
NumberColumns columns_for(Topic topic, const NumberColumns& chosen);
// In their usual order. Names that are not known are passed over.
NumberColumns columns_named(const std::vector<std::string>& names);

}  // namespace lanescope
