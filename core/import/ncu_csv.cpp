#include "core/import/ncu_csv.hpp"

#include <charconv>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

void split_row(std::string_view row, Cells& cells) {
  cells.clear();
  const bool ends_with_empty_cell = row.ends_with(',');
  while (!row.empty()) {
    const bool quoted = row.starts_with('"');
    std::size_t end = quoted ? row.find("\",", 1) : row.find(',');
    if (end == std::string_view::npos) end = row.size() - (quoted && row.size() > 1 && row.ends_with('"') ? 1 : 0);
    cells.push_back(row.substr(0, end).substr(quoted ? 1 : 0));
    row.remove_prefix(std::min(row.size(), end + (quoted ? 2 : 1)));
  }
  if (ends_with_empty_cell) cells.emplace_back();
}

}  // namespace

void for_each_row(std::string_view csv, const std::function<void(const Cells&)>& take) {
  Cells cells;
  for (const std::string_view row : split(without_byte_order_mark(csv), '\n')) {
    split_row(trimmed(row), cells);
    if (!cells.empty() && !row.starts_with("==")) take(cells);
  }
}

std::uint64_t count_in(std::string_view cell) {
  std::string digits;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const bool separates = (cell[i] == ',' || cell[i] == '.') && i > 0 && (cell.size() - i) % 4 == 0;
    if (!separates) digits += cell[i];
  }
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (error != std::errc() || *end != '\0') {
    throw Error("'{}' stands where a count should. Export the CSV again, and do not save it from a spreadsheet.", cell);
  }
  return count;
}

}  // namespace lanescope
