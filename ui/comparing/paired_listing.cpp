#include "ui/comparing/paired_listing.hpp"

#include "ui/basics/strings.hpp"

namespace lanescope::ui {
namespace {

// Those within a few lines of code.
std::vector<const ComparedLine*> rows_near_code(const ComparedKernel& kernel) {
  constexpr std::ptrdiff_t context = 4;
  std::vector<const ComparedLine*> rows;
  for (const std::vector<ComparedLine>& file : kernel.files) {
    if (!rows.empty()) rows.push_back(nullptr);
    for (std::ptrdiff_t i = 0; i < std::ssize(file); ++i) {
      const auto has_code = [](const ComparedLine& line) { return line.counts[before] || line.counts[after]; };
      if (std::any_of(file.begin() + std::max(i, context) - context,
                      file.begin() + std::min(i + context + 1, std::ssize(file)), has_code))
        rows.push_back(&file[i]);
    }
  }
  return rows;
}

std::uint32_t first_file_of(const ComparedKernel& kernel, Side side) {
  for (const ComparedLine* line : rows_near_code(kernel)) {
    if (line != nullptr && line->pair.places[side]) return line->pair.places[side]->file;
  }
  return 0;
}

}  // namespace

PairedListing::PairedListing(const Comparison& comparison, const ComparedKernel& kernel, Side side, const Topic& shown)
    : Listing(*kernel.counts[side], shown,
              Highlighter::for_source(qt(comparison.surveys[side]->profile().sources[first_file_of(kernel, side)].path),
                                      [this](int row) { return text(row); })),
      profile_(comparison.surveys[side]->profile()),
      side_(side),
      texts_(comparison.texts[side]),
      rows_(rows_near_code(kernel)) {
  for (int row = 0; row < std::ssize(rows_); ++row) {
    const ComparedLine* line = rows_[row];
    if (line == nullptr || !line->pair.places[side]) continue;
    if (line->counts[side]) weigh_row(row, *line->counts[side]);
    if (kernel.is_in_both() && (line->pair.is_edited || !line->pair.places[1 - side])) related.push_back(row);
    label_length = std::max(label_length, static_cast<int>(QString::number(line->pair.places[side]->line).size()));
  }
  related_tint = &Theme::edited_row;
  label_title = "Line";
  text_title = qt(profile_.sources[first_file_of(kernel, side)].short_path);
  add_columns(kernel);
}

void PairedListing::add_columns(const ComparedKernel& kernel) {
  const Measure& measure = measures::main_in(topic);
  const auto change_on = [this, &kernel, &measure](int row) { return kernel.change(measure, *rows_[row]); };
  const auto letters = static_cast<int>(describe_value(measure, kernel.change(measure).values[side_]).size());
  columns.push_back({topic.measures.empty() ? "Executed" : "Excess", qt(measure.title) + " in an average launch.",
                     letters, [=, this, &measure](int row) {
                       const std::optional<double> value = change_on(row).values[side_];
                       return value == 0 ? QString() : qt(describe_value(measure, value));
                     }});
  if (side_ == after)
    columns.push_back(
        {"Change", "Against the line on the left.", 6, [=](int row) { return qt(change_on(row).describe()); }});
}

QString PairedListing::label(int row) const {
  return rows_[row] != nullptr && rows_[row]->pair.places[side_] ? QString::number(rows_[row]->pair.places[side_]->line)
                                                                 : QString();
}

QString PairedListing::text(int row) const {
  const bool is_heading = rows_[row] == nullptr;
  const std::optional<Place>& place = rows_[is_heading ? row + 1 : row]->pair.places[side_];
  if (!place) return {};
  return one_row(is_heading ? "// " + profile_.sources[place->file].short_path
                            : std::string(texts_[place->file].line(place->line).value_or("")));
}

RowRange PairedListing::rows_of(const LineRange& lines) const {
  RowRange rows;
  for (int row = 0; row < size(); ++row) {
    if (rows_[row] != nullptr && lines.holds(rows_[row]->pair.places[side_], profile_))
      rows = rows.count == 0 ? RowRange{row, 1} : rows.spanning({row, 1});
  }
  return rows;
}

std::optional<Counts> PairedListing::counts(int row) const {
  return rows_[row] == nullptr ? std::nullopt : rows_[row]->counts[side_];
}

}  // namespace lanescope::ui
