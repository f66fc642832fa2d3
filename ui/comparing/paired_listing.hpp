#pragma once

#include "core/compare/comparison.hpp"
#include "core/sources/source_text.hpp"
#include "ui/export/line_ranges.hpp"
#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// One side of a compared kernel's source. Both sides have the same rows, with gaps where one lacks a line.
class PairedListing final : public Listing {
 public:
  PairedListing(const Comparison& comparison, const ComparedKernel& kernel, Side side, const Topic& shown);

  [[nodiscard]] int size() const override { return static_cast<int>(rows_.size()); }
  [[nodiscard]] QString label(int row) const override;
  [[nodiscard]] QString text(int row) const override;
  [[nodiscard]] std::optional<Counts> counts(int row) const override;
  [[nodiscard]] std::vector<std::uint32_t> instructions_in(RowRange /*rows*/) const override { return {}; }
  [[nodiscard]] std::optional<int> row_of(std::uint32_t /*instruction*/) const override { return std::nullopt; }
  [[nodiscard]] RowRange rows_of(const LineRange& lines) const;

 private:
  void add_columns(const ComparedKernel& kernel);

  const Profile& profile_;
  Side side_;
  const std::vector<SourceText>& texts_;
  std::vector<const ComparedLine*> rows_;  // null above the lines of a further file
};

}  // namespace lanescope::ui
