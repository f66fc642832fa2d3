#include "ui/scene/register_marks.hpp"

#include "core/sass/data_flow.hpp"

namespace lanescope::ui {

TextMarks register_marks(const SassListing& listing, const Code& code, int row, int letter) {
  const std::optional<std::uint32_t> clicked = listing.instruction_at(row);
  if (!clicked) return {};
  const auto mark_of = [&](std::uint32_t instruction, const RegisterUse& use) {
    const std::string& sass = code.sass[instruction];
    return TextMark{SassListing::indent_of(sass) + static_cast<int>(use.name.data() - sass.data()),
                    static_cast<int>(use.name.size()), use.is_written};
  };
  const Operands operands(code.sass[*clicked]);
  const auto chosen = std::ranges::find_if(operands.uses, [&](const RegisterUse& use) {
    const TextMark mark = mark_of(*clicked, use);
    return letter >= mark.start && letter < mark.start + mark.length;
  });
  if (chosen == operands.uses.end()) return {};

  const FlowGraph graph(code, {});
  DataFlow flow(code, graph);
  TextMarks marks;
  const auto mark = [&](std::uint32_t instruction, bool is_written) {
    for (const RegisterUse& use : flow.operands_of(instruction).uses) {
      if (const std::optional<int> at = listing.row_of(instruction);
          at && use.is_written == is_written && use.covers(chosen->first))
        marks[*at].push_back(mark_of(instruction, use));
    }
  };
  mark(*clicked, chosen->is_written);
  for (const std::uint32_t writer :
       chosen->is_written ? std::vector{*clicked} : flow.writers_of(*clicked, chosen->first).instructions) {
    mark(writer, true);
    for (const std::uint32_t reader : flow.readers_of(writer, chosen->first)) mark(reader, false);
  }
  return marks;
}

}  // namespace lanescope::ui
