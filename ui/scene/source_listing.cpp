#include "ui/scene/source_listing.hpp"

#include <numeric>

#include "ui/basics/strings.hpp"

namespace lanescope::ui {

SourceListing::SourceListing(const Profile& profile, const KernelCounts& counts, std::uint32_t file, Inlining inlining,
                             const Topic& shown, std::span<const std::uint32_t> causes)
    : Listing(counts, shown,
              Highlighter::for_source(qt(profile.sources[file].path), [this](int row) { return text(row); })),
      file_(file),
      text_(profile.sources[file]),
      lines_(lines_in_file(counts, file, inlining)),
      numbers_(text_.size()) {
  std::erase_if(lines_, [](const Line& line) { return !line.place; });
  if (inlining != Inlining::callers) std::ranges::move(calling_lines_in_file(counts, file), std::back_inserter(lines_));
  std::ranges::sort(lines_, {}, &Line::place);
  std::ranges::iota(numbers_, 1);
  for (const Line& line : lines_) {
    if (line.place->line > text_.size()) numbers_.push_back(line.place->line);
    if (!line.repeats_others) weigh_row(row_from(line.place->line), line.counts);
  }
  for (const std::uint32_t cause : causes) {
    if (const std::optional<int> row = row_of(cause)) causes_.insert(*row);
  }
  row_name = "line";
  label_title = "Line";
  text_title = qt(profile.sources[file].short_path);
  label_length = numbers_.empty() ? 0 : static_cast<int>(QString::number(numbers_.back()).size());
}

QString SourceListing::text(int row) const { return one_row(text_.line(numbers_[row]).value_or("")); }

std::optional<Counts> SourceListing::counts(int row) const {
  const Line* line = line_at(row);
  return line == nullptr ? std::nullopt : std::optional(line->counts);
}

int SourceListing::row_from(std::uint32_t line) const {
  return static_cast<int>(std::ranges::lower_bound(numbers_, line) - numbers_.begin());
}

const Line* SourceListing::line_at(int row) const {
  const std::optional<Place> place = place_of(row);
  const auto line = std::ranges::lower_bound(lines_, place, std::less(), &Line::place);
  return line != lines_.end() && line->place == place ? &*line : nullptr;
}

std::vector<std::uint32_t> SourceListing::instructions_in(RowRange rows) const {
  std::vector<std::uint32_t> all;
  for (int row = rows.first; row <= rows.last(); ++row) {
    if (const Line* line = line_at(row)) all.insert(all.end(), line->instructions.begin(), line->instructions.end());
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

std::optional<int> SourceListing::row_of(std::uint32_t instruction) const {
  const auto line = std::ranges::find_if(lines_, [&](const Line& each) {
    return !each.repeats_others && std::ranges::binary_search(each.instructions, instruction);
  });
  return line == lines_.end() ? std::nullopt : std::optional(row_from(line->place->line));
}

}  // namespace lanescope::ui
