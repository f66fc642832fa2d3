#include "core/model/code_builder.hpp"

namespace lanescope {

std::int32_t CodeBuilder::add_location(const Location& location) {
  const auto [index, is_new] = location_indices_.try_emplace(location, code_.locations.size());
  if (is_new) code_.locations.push_back(location);
  return index->second;
}

std::size_t CodeBuilder::add_section(Section section) {
  const auto first = static_cast<std::uint32_t>(code_.size());
  for (const Function& function : section.functions)
    code_.functions.push_back({function.symbol, first + function.first_instruction});
  for (std::uint32_t i = 0; i < section.instructions; ++i) code_.offsets.push_back(i * instruction_bytes);
  std::ranges::move(section.sass, std::back_inserter(code_.sass));
  code_.sass.resize(code_.size());
  std::ranges::copy(section.location, std::back_inserter(code_.location));
  code_.location.resize(code_.size(), no_location);
  Ptx& ptx = code_.ptx;
  if (!section.ptx.lines.empty()) ptx.line_of.resize(first);
  for (const std::uint32_t line : section.ptx.line_of) ptx.line_of.push_back(line == 0 ? 0 : line + ptx.lines.size());
  std::ranges::move(section.ptx.lines, std::back_inserter(ptx.lines));
  if (!ptx.lines.empty()) ptx.line_of.resize(code_.size());
  return first;
}

}  // namespace lanescope
