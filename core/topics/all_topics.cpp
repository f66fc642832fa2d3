#include "core/topics/all_topics.hpp"

#include <stdexcept>

#include "core/topics/global/topic.hpp"
#include "core/topics/launch/topic.hpp"
#include "core/topics/shared/topic.hpp"
#include "core/topics/threads/topic.hpp"
#include "core/topics/time/topic.hpp"

namespace lanescope {

std::span<const Topic* const> all_topics() {
  static const std::array topics{&threads::topic(), &shared::topic(), &global::topic(), &launch::topic(),
                                 &waiting::topic()};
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

NumberColumns columns_for(const Topic& topic, const NumberColumns& chosen, const Counts& kernel) {
  NumberColumns columns;
  for (const Topic* owner : all_topics()) {
    for (const NumberColumn& column : owner->columns) {
      const bool is_shown =
          owner == &topic ? column.is_always_shown : column.is_shown_in_other_topics && owner->was_measured(kernel);
      if (is_shown || std::ranges::contains(chosen, &column)) columns.push_back(&column);
    }
  }
  return columns;
}

}  // namespace lanescope
