#include "ui/scene/ptx_listing.hpp"

namespace lanescope::ui {

PtxListing::PtxListing(const KernelCounts& counts, const Topic& shown, std::span<const std::uint32_t> causes)
    : Listing(counts, shown, Highlighter::for_sass([this](int row) { return text(row); })),
      counts_(counts),
      ptx_(counts.kernel().code.ptx),
      instructions_(ptx_.instructions_by_line()) {
  for (int row = 0; row < size(); ++row) {
    if (!instructions_[row].empty()) weigh_row(row, counts.of(instructions_[row]));
  }
  for (const std::uint32_t cause : causes) causes_.insert(row_of(cause).value_or(-1));
  row_name = "line";
  label_title = "Line";
  text_title = "PTX";
  label_length = static_cast<int>(QString::number(size()).size());
}

QString PtxListing::text(int row) const {
  const std::string& line = ptx_.lines[row];
  return (line.ends_with(';') || line.starts_with(".param") ? "  " : "") + one_row(line);
}

std::optional<Counts> PtxListing::counts(int row) const {
  return instructions_[row].empty() ? std::nullopt : std::optional(counts_.of(instructions_[row]));
}

std::vector<std::uint32_t> PtxListing::instructions_in(RowRange rows) const {
  std::vector<std::uint32_t> all;
  for (int row = rows.first; row <= rows.last(); ++row) all.append_range(instructions_[row]);
  std::ranges::sort(all);
  return all;
}

std::optional<int> PtxListing::row_of(std::uint32_t instruction) const {
  const std::uint32_t line = ptx_.line_of[instruction];
  return line == 0 ? std::nullopt : std::optional(static_cast<int>(line) - 1);
}

}  // namespace lanescope::ui
