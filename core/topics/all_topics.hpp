#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope {

// In the order in which they are shown.
std::span<const Topic* const> all_topics();
// The one that is shown when nothing calls for another.
inline const Topic& main_topic() { return *all_topics().front(); }
// What rows show: the topic itself, or the main one if it has no bars.
inline const Topic& on_rows(const Topic* topic) { return topic->bar ? *topic : main_topic(); }
const Topic& topic_named(std::string_view name);  // throws if there is none
// Its place in `all_topics`.
std::size_t position_of(const Topic& topic);

using NumberColumns = std::vector<const NumberColumn*>;
NumberColumns all_columns();
// In their usual order. Names that are not known are passed over.
NumberColumns columns_named(const std::vector<std::string>& names);
// The chosen ones, and those that the topic always shows for this kernel.
NumberColumns columns_for(const Topic& topic, const NumberColumns& chosen, const Counts& kernel);

}  // namespace lanescope
