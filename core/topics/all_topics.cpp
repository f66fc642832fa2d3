#include "core/topics/all_topics.hpp"

#include <stdexcept>

#include "core/topics/global/topic.hpp"
#include "core/topics/launch/topic.hpp"
#include "core/topics/shared/topic.hpp"
#include "core/topics/threads/topic.hpp"

namespace lanescope {

std::span<const Topic* const> all_topics() {
  static const std::array topics{&threads::topic(), &shared::topic(), &global::topic(), &launch::topic()};
  return topics;
}

const Topic& topic_named(std::string_view name) {
  const auto found = std::ranges::find(all_topics(), name, &Topic::name);
  if (found == all_topics().end()) throw std::invalid_argument("There is no topic " + std::string(name));
  return **found;
}

std::size_t position_of(const Topic& topic) { return std::ranges::find(all_topics(), &topic) - all_topics().begin(); }

NumberColumns all_columns() {
  NumberColumns columns;
  for (const Topic* topic : all_topics()) {
    for (const NumberColumn& column : topic->columns) columns.push_back(&column);
  }
  return columns;
}

NumberColumns columns_named(const std::vector<std::string>& names) {
  NumberColumns columns = all_columns();
  std::erase_if(columns, [&](const NumberColumn* column) { return !std::ranges::contains(names, column->name); });
  return columns;
}

NumberColumns columns_for(const Topic& topic, const NumberColumns& chosen) {
  NumberColumns columns = all_columns();
  std::erase_if(columns, [&](const NumberColumn* column) {
    const bool is_own = std::ranges::contains(topic.columns, column->name, &NumberColumn::name);
    return !(is_own && column->is_always_shown) && !std::ranges::contains(chosen, column);
  });
  return columns;
}

}  // namespace lanescope
