#pragma once

#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// A kernel's instructions, under the names of its functions.
class SassListing final : public Listing {
 public:
  SassListing(const KernelCounts& counts, const Topic& shown, std::span<const std::uint32_t> causes);

  [[nodiscard]] int size() const override { return static_cast<int>(rows_.size()); }
  [[nodiscard]] QString label(int row) const override;
  [[nodiscard]] QString text(int row) const override;
  [[nodiscard]] std::optional<Counts> counts(int row) const override;

  [[nodiscard]] std::vector<std::uint32_t> instructions_in(RowRange rows) const override;
  [[nodiscard]] QString about_text(int row) const override;
  // The spaces before it, which put the opcodes in one column, with the predicates before them.
  static int indent_of(std::string_view sass);
  // The rows from one instruction to another.
  [[nodiscard]] RowRange rows_of(std::uint32_t from, std::uint32_t to) const;
  [[nodiscard]] std::optional<std::uint32_t> instruction_at(int row) const;
  [[nodiscard]] std::optional<int> row_of(std::uint32_t instruction) const override;

 private:
  struct Row {
    std::uint32_t instruction = 0;
    const Function* heading = nullptr;  // set on the row above a function's first instruction
  };

  const KernelCounts& counts_;
  std::vector<Row> rows_;
};

}  // namespace lanescope::ui
