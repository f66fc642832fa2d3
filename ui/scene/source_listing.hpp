#pragma once

#include "core/analysis/lines.hpp"
#include "core/sources/source_text.hpp"
#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// One source file, with the counts of one kernel on its lines.
class SourceListing final : public Listing {
 public:
  SourceListing(const Profile& profile, const KernelCounts& counts, std::uint32_t file, Inlining inlining,
                const Topic& shown = main_topic(), std::span<const std::uint32_t> causes = {});

  [[nodiscard]] int size() const override { return static_cast<int>(numbers_.size()); }
  [[nodiscard]] QString label(int row) const override { return QString::number(numbers_[row]); }
  [[nodiscard]] QString text(int row) const override;
  [[nodiscard]] std::optional<Counts> counts(int row) const override;

  [[nodiscard]] std::vector<std::uint32_t> instructions_in(RowRange rows) const override;
  [[nodiscard]] bool repeats_others(int row) const override { return line_at(row)->repeats_others; }

  [[nodiscard]] std::uint32_t file() const { return file_; }
  [[nodiscard]] Place place_of(int row) const { return {file_, numbers_[row]}; }
  // The first row with this number or a later one.
  [[nodiscard]] int row_from(std::uint32_t line) const;
  [[nodiscard]] const Line* line_at(int row) const;
  [[nodiscard]] std::optional<int> row_of(std::uint32_t instruction) const override;
  // The rows from one line to another.
  [[nodiscard]] RowRange rows_of(std::uint32_t from, std::uint32_t to) const {
    const int first = row_from(from);
    return {first, row_from(to + 1) - first};
  }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

 private:
  std::uint32_t file_;
  SourceText text_;
  std::vector<Line> lines_;
  std::vector<std::uint32_t> numbers_;  // the snapshot's lines, and those past its end that have code
};

}  // namespace lanescope::ui
