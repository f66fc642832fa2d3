#pragma once

#include <optional>
#include <span>

#include "core/machine_code/word.hpp"

namespace lanescope::collector {

// The predicates and the scoreboard that the probes may use.
struct Scratch {
  unsigned scoreboard = 0;
  unsigned predicate = 0;
  bool is_borrowed = false;                  // the kernel uses the predicate too, so each probe restores it
  unsigned waits_to_borrow = 0;              // the scoreboards of the slow instructions that may write it
  std::optional<unsigned> second_predicate;  // which the kernel never uses
};

// Frees a scoreboard, by giving its work to another. Throws a Refusal.
Scratch make_scratch(std::span<Word> code);

}  // namespace lanescope::collector
