#include "cupti_collector/rewriting/scratch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/machine_code/opcodes.hpp"
#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

// On a scoreboard of the kernel's, a probe would wait for the kernel's loads.
unsigned free_a_scoreboard(std::span<Word> code) {
  std::array<std::size_t, no_scoreboard + 1> uses{};
  unsigned counted = 0;  // DEPBAR waits for a number of instructions, so its scoreboards must stay as they are
  for (const Word word : code) {
    ++uses[word[field::sets_on_write]];
    ++uses[word[field::sets_on_read]];
    if (op_of(word) == Op::depbar) counted |= 1U << word[{44, 3}] | word[{32, scoreboards}];
  }
  std::vector<unsigned> movable;
  for (unsigned each = scoreboards; each-- > 0;) {
    if ((counted >> each & 1) == 0) movable.push_back(each);
  }
  if (movable.size() < 2) throw Refusal("it leaves no scoreboard free");
  std::ranges::stable_sort(movable, {}, [&](unsigned each) { return uses[each]; });

  const unsigned freed = movable[0];
  const unsigned heir = movable[1];
  for (Word& word : code) {
    for (const Field sets : {field::sets_on_write, field::sets_on_read}) {
      if (word[sets] == freed) word = word.with(sets, heir);
    }
    if (word[field::sets_on_write] == heir && word[field::sets_on_read] == heir)
      word = word.with(field::sets_on_read, no_scoreboard);  // it reads before it writes
    if ((word[field::waits_for] >> freed & 1) != 0)
      word = word.with(field::waits_for, (word[field::waits_for] & ~(1U << freed)) | 1U << heir);
  }
  return freed;
}

}  // namespace

Scratch make_scratch(std::span<Word> code) {
  Scratch scratch{free_a_scoreboard(code)};
  unsigned written = 0;
  std::array<unsigned, true_predicate> late_writers{};  // their scoreboards
  for (const Word word : code) {
    const unsigned predicates = predicates_written_by(word);
    written |= predicates;
    for (unsigned each = 0; each < true_predicate && word[field::sets_on_write] != no_scoreboard; ++each) {
      if ((predicates >> each & 1) != 0) late_writers[each] |= 1U << word[field::sets_on_write];
    }
  }

  std::vector<unsigned> unused;
  for (unsigned each = true_predicate; each-- > 0;) {
    if ((written >> each & 1) == 0) unused.push_back(each);
  }
  if (unused.size() > 1) scratch.second_predicate = unused[1];
  scratch.is_borrowed = unused.empty();
  const auto* quietest = std::ranges::min_element(late_writers, {}, [](unsigned each) { return std::popcount(each); });
  scratch.predicate = scratch.is_borrowed ? quietest - late_writers.data() : unused[0];
  scratch.waits_to_borrow = late_writers[scratch.predicate];
  return scratch;
}

}  // namespace lanescope::collector
