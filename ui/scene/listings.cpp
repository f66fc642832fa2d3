#include "ui/scene/listings.hpp"

#include <numeric>

#include "common/symbol_names.hpp"
#include "core/binary/instruction.hpp"
#include "core/binary/opcodes.hpp"
#include "core/support/text.hpp"
#include "ui/scene/jump_arrows.hpp"
#include "ui/strings.hpp"

namespace lanescope::ui {
namespace {

QString one_row(std::string_view text) {
  constexpr std::size_t max_length = 1000;  // generated code can have lines of megabytes
  QString row = qt(text.substr(0, max_length));
  // They would break the row, and SVG allows none of them.
  for (QChar& letter : row) {
    if (letter != '\t' && !letter.isSurrogate() && (!letter.isPrint() || letter.isSpace())) letter = ' ';
  }
  return row;
}

}  // namespace

std::optional<int> Listing::focus() const {
  if (current || related.empty()) return current;
  if (stepped_to) return stepped_to;
  return std::ranges::max(related, {}, [this](int row) { return counts(row).value_or(Counts()).slots(); });
}

RowRange Listing::selection() const {
  if (!current) return {};
  return {std::min(*current, anchor.value_or(*current)), std::abs(*current - anchor.value_or(*current)) + 1};
}

void Listing::add_callout(RowRange rows, int number) {
  Callout added{rows, number};
  const auto is_in_the_way = [&](const Callout& other) {
    return other.lane == added.lane && other.rows.overlaps(rows);
  };
  while (std::ranges::any_of(callouts, is_in_the_way)) ++added.lane;
  callouts.push_back(added);
  callout_lanes = std::max(callout_lanes, added.lane + 1);
}

RowRange Listing::rows_around_selection(int count) const {
  count = std::min(count, size());
  const bool all_fit = !related.empty() && related.back() - related.front() < count;
  const int middle = all_fit ? (related.front() + related.back() + 1) / 2 : focus().value_or(0);
  return {std::clamp(middle - count / 2, 0, size() - count), count};
}

SourceListing::SourceListing(const Profile& profile, const KernelCounts& counts, std::uint32_t file, Inlining inlining,
                             std::span<const std::uint32_t> causes)
    : Listing(counts, Highlighter::for_source(qt(profile.sources[file].path), [this](int row) { return text(row); })),
      file_(file),
      text_(profile.sources[file]),
      lines_(lines_in_file(counts, file, inlining)),
      numbers_(text_.size()) {
  std::erase_if(lines_, [](const Line& line) { return !line.place; });
  if (inlining != Inlining::callers) std::ranges::move(calling_lines_in_file(counts, file), std::back_inserter(lines_));
  std::ranges::sort(lines_, {}, &Line::place);
  std::iota(numbers_.begin(), numbers_.end(), 1);
  for (const Line& line : lines_) {
    if (line.place->line > text_.size()) numbers_.push_back(line.place->line);
    if (!line.repeats_others && line.counts.lost() > 0)
      lost_by_row.emplace_back(row_from(line.place->line), line.counts.lost());
    if (!line.repeats_others && line.counts.slots() > hottest.slots()) hottest = line.counts;
  }
  for (const std::uint32_t cause : causes) {
    if (const std::optional<int> row = row_of(cause)) causes_.insert(*row);
  }
  label_title = "Line";
  text_title = qt(short_path(profile, file));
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
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

std::optional<int> SourceListing::row_of(std::uint32_t instruction) const {
  const auto line = std::ranges::find_if(lines_, [&](const Line& each) {
    return !each.repeats_others && std::ranges::binary_search(each.instructions, instruction);
  });
  return line == lines_.end() ? std::nullopt : std::optional(row_from(line->place->line));
}

SassListing::SassListing(const KernelCounts& counts, std::span<const std::uint32_t> causes)
    : Listing(counts,
              Highlighter::for_sass([this](int row) { return rows_[row].heading != nullptr ? "" : text(row); })),
      counts_(counts) {
  const Code& code = counts.kernel().code;
  auto function = code.functions.begin();
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    for (; function != code.functions.end() && function->first_instruction <= i; ++function) {
      if (i > 0) rows_.push_back({i, &*function});
    }
    const Counts own = counts.of(i);
    if (own.slots() > hottest.slots()) hottest = own;
    if (own.lost() > 0) lost_by_row.emplace_back(rows_.size(), own.lost());
    if (own.ran() || code.sass[i] != "NOP") rows_.push_back({i});  // the others are padding
  }
  for (const std::uint32_t cause : causes) causes_.insert(row_of(cause).value_or(-1));
  arrows = jump_arrows(*this, counts);
  for (const JumpArrow& arrow : arrows) arrow_lanes = std::max(arrow_lanes, arrow.lane + 1);
  label_title = "Offset";
  text_title = "SASS";
  label_length = static_cast<int>(QString::number(code.size() * instruction_bytes, 16).size());
}

QString SassListing::label(int row) const {
  if (rows_[row].heading != nullptr) return {};
  return QString::number(counts_.kernel().code.offsets[rows_[row].instruction], 16).rightJustified(4, '0');
}

QString SassListing::text(int row) const {
  if (const Function* function = rows_[row].heading) return one_row(short_name(function->symbol) + ':');
  const std::string& sass = counts_.kernel().code.sass[rows_[row].instruction];
  // The opcodes stand in one column, with the predicates before them.
  constexpr qsizetype predicate_width = 5;
  const qsizetype predicate = sass.starts_with('@') ? static_cast<qsizetype>(sass.find(' ') + 1) : 0;
  QString text = QString(std::max<qsizetype>(0, predicate_width - predicate), ' ') + one_row(sass);
  const Branching branching = branching_of(counts_, std::span(&rows_[row].instruction, 1));
  return branching.divergent == 0 ? text : text + "  // splits " + qt(percent(branching.divergence_rate()));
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
