#include "cupti_collector/rewriting/assembler.hpp"

#include "core/machine_code/opcodes.hpp"

namespace lanescope::collector {

Assembler::Label Assembler::make_labels(std::size_t count) {
  places_.resize(places_.size() + count);
  return places_.size() - count;
}

void Assembler::insert(Word word) {
  if (!code_.empty()) code_.back() = code_.back().with(field::reuse, 0);
  code_.push_back(word);
}

std::vector<Word> Assembler::finish() {
  for (const auto [from, label] : aims_) {
    const std::int64_t bytes = (std::int64_t{places_[label]} - from - 1) * std::int64_t{sizeof(Word)};
    Word& word = code_[from];
    word = op_of(word) == Op::bssy ? word.with(field::immediate, bytes) : architecture_.with_distance(word, bytes);
  }
  return std::move(code_);
}

}  // namespace lanescope::collector
