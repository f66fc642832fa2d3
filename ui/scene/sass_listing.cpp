#include "ui/scene/sass_listing.hpp"

#include "core/model/symbol_names.hpp"
#include "core/sass/instruction.hpp"
#include "core/sass/opcodes.hpp"
#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"
#include "ui/scene/branch_arrows.hpp"

namespace lanescope::ui {

SassListing::SassListing(const KernelCounts& counts, const Topic& shown, std::span<const std::uint32_t> causes)
    : Listing(counts, shown,
              Highlighter::for_sass([this](int row) { return rows_[row].heading != nullptr ? "" : text(row); })),
      counts_(counts) {
  const Code& code = counts.kernel().code;
  auto function = code.functions.begin();
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    for (; function != code.functions.end() && function->first_instruction <= i; ++function) {
      if (i > 0) rows_.push_back({i, &*function});
    }
    const Counts own = counts.of(i);
    weigh_row(static_cast<int>(rows_.size()), own);
    if (own.ran() || code.sass[i] != "NOP") rows_.push_back({i});  // the others are padding
  }
  for (const std::uint32_t cause : causes) causes_.insert(row_of(cause).value_or(-1));
  arrows = branch_arrows(*this, counts);
  for (const BranchArrow& arrow : arrows) arrow_lanes = std::max(arrow_lanes, arrow.lane + 1);
  row_name = "instruction";
  label_title = "Offset";
  text_title = "SASS";
  label_length = static_cast<int>(QString::number(code.size() * instruction_bytes, 16).size());
}

QString SassListing::label(int row) const {
  if (rows_[row].heading != nullptr) return {};
  return QString::number(counts_.kernel().code.offsets[rows_[row].instruction], 16).rightJustified(4, '0');
}

int SassListing::indent_of(std::string_view sass) {
  constexpr int predicate_width = 5;
  return std::max(0, predicate_width - (sass.starts_with('@') ? static_cast<int>(sass.find(' ') + 1) : 0));
}

QString SassListing::text(int row) const {
  if (const Function* function = rows_[row].heading) return one_row(short_name(function->symbol) + ':');
  const std::string& sass = counts_.kernel().code.sass[rows_[row].instruction];
  QString text = QString(indent_of(sass), ' ') + one_row(sass);
  const Branching branching = branching_of(counts_, std::span(&rows_[row].instruction, 1));
  return branching.divergent == 0 ? text : text + "  // diverges " + qt(percent(branching.divergence_rate()));
}

std::optional<Counts> SassListing::counts(int row) const {
  const std::optional<std::uint32_t> instruction = instruction_at(row);
  return instruction ? std::optional(counts_.of(*instruction)) : std::nullopt;
}

std::vector<std::uint32_t> SassListing::instructions_in(RowRange rows) const {
  std::vector<std::uint32_t> all;
  for (int row = rows.first; row <= rows.last(); ++row) {
    if (const std::optional<std::uint32_t> instruction = instruction_at(row)) all.push_back(*instruction);
  }
  return all;
}

QString SassListing::about_text(int row) const {
  const std::optional<std::uint32_t> instruction = instruction_at(row);
  return instruction ? qt(describe_opcode(Instruction(counts_.kernel().code.sass[*instruction]).opcode())) : QString();
}

RowRange SassListing::rows_of(std::uint32_t from, std::uint32_t to) const {
  const int first = row_of(from).value_or(0);
  return {first, row_of(to).value_or(first) - first + 1};
}

std::optional<std::uint32_t> SassListing::instruction_at(int row) const {
  return rows_[row].heading == nullptr ? std::optional(rows_[row].instruction) : std::nullopt;
}

std::optional<int> SassListing::row_of(std::uint32_t instruction) const {
  const int row =
      static_cast<int>(std::ranges::upper_bound(rows_, instruction, {}, &Row::instruction) - rows_.begin()) - 1;
  return row >= 0 && instruction_at(row) == instruction ? std::optional(row) : std::nullopt;
}

}  // namespace lanescope::ui
