#include "core/diagnosis/number_column.hpp"

#include "core/support/text.hpp"

namespace lanescope {

std::string count_text(bool is_measured, std::uint64_t count) {
  if (!is_measured) return "n/a";
  return count == 0 ? "" : grouped(count);
}

}  // namespace lanescope
