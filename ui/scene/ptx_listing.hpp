#pragma once

#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// A kernel's PTX. Each line has the counts of the SASS that was made from it.
class PtxListing final : public Listing {
 public:
  PtxListing(const KernelCounts& counts, const Topic& shown, std::span<const std::uint32_t> causes);

  [[nodiscard]] int size() const override { return static_cast<int>(ptx_.lines.size()); }
  [[nodiscard]] QString label(int row) const override { return QString::number(row + 1); }
  [[nodiscard]] QString text(int row) const override;
  [[nodiscard]] std::optional<Counts> counts(int row) const override;
  [[nodiscard]] std::vector<std::uint32_t> instructions_in(RowRange rows) const override;
  [[nodiscard]] std::optional<int> row_of(std::uint32_t instruction) const override;

 private:
  const KernelCounts& counts_;
  const Ptx& ptx_;
  std::vector<std::vector<std::uint32_t>> instructions_;  // by row
};

}  // namespace lanescope::ui
