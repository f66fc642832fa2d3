// What a kernel's copy counts, and where. docs/rewriting.md has the reasons.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "cupti_collector/rewriting/accesses.hpp"

namespace lanescope::collector {

// A counter is 32 numbers: how often 1 to 32 threads were there, or how often each lane was.
using CounterIndex = std::uint32_t;
constexpr std::uint32_t counter_bytes = 32 * sizeof(std::uint64_t);

// The log of sampled accesses starts with the number of bytes that were asked for. Each sample has a header, then a row
// with the 32 threads' addresses for each access, and another with their spaces for a generic one.
struct SampleHeader {
  std::uint32_t stretch = 0;
  std::uint32_t threshold = 0;  // its chance of being taken, times 2^32
};
constexpr std::uint32_t log_header_bytes = 8;
constexpr std::uint32_t row_bytes = 32 * sizeof(std::uint32_t);

// The copy's extra parameter. Its addresses share their upper half, and a chance is a multiple of 2^-32.
struct ProbeArguments {
  std::uint32_t upper_half = 0;
  std::uint32_t counters = 0;      // not 0
  std::uint32_t last_set = 0;      // 2^n - 1: warps are spread over sets of counters, so that their atomics seldom meet
  std::uint32_t lanes_chance = 0;  // that a warp counts its lanes
  std::uint32_t log = 0;
  std::uint32_t log_bytes = 0;     // without its header
  std::uint32_t first_chance = 0;  // that a stretch is sampled
  std::uint32_t level_shift = 0;   // the chance halves each time that the log has grown by 2^this,
  std::uint32_t free_levels = 0;   // but for the first so many times
};

struct CountingPlan {
  // Instructions that a warp executes with the same threads.
  struct Block {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    CounterIndex lanes = 0;
    CounterIndex active = 0;
    bool may_split = false;  // by its last instruction's condition; such executions go to the counter after `active`
    std::optional<CounterIndex> targets;  // of a last instruction that jumps through a register
    std::optional<CounterIndex> passing;  // the threads that go on past it, if no other counter tells
    // It is a BSYNC that a branch which splits the warp has to reach with no probe between, so that branch counts.
    bool is_bare = false;
  };

  struct Guard {
    CounterIndex counter = 0;
    std::uint8_t counters = 1;  // as a block that may split has two
    bool is_opposite = false;   // the counter has the threads for which the guard is false
    bool is_counted_here = false;
  };

  // Part of a block, from one access to a later one, whose addresses are sampled together.
  struct Stretch {
    struct Step {
      std::uint32_t instruction = 0;
      Access access;
    };

    std::vector<Step> steps;
    std::uint32_t bytes = sizeof(SampleHeader);
  };

  std::vector<Block> blocks;
  std::vector<std::optional<Guard>> guards;  // for each instruction
  std::vector<bool> jumps;                   // likewise: whether CUPTI takes it for a branch
  std::vector<Stretch> stretches;
  CounterIndex counters = 0;

  // The one that starts at this instruction, if it is bare. Else null.
  [[nodiscard]] const Block* bare_block_at(std::int64_t instruction) const {
    const auto block = std::ranges::lower_bound(blocks, instruction, {}, &Block::first);
    return block != blocks.end() && std::cmp_equal(block->first, instruction) && block->is_bare ? &*block : nullptr;
  }
  [[nodiscard]] std::uint32_t bytes_of_counters() const { return counters * counter_bytes; }
};

// What the cubin says about the code, by instruction.
struct Landmarks {
  std::set<std::uint32_t> entries;  // of functions, and the targets of indirect branches
  std::set<std::uint32_t> listed;   // instructions that it refers to, so there must be just one of each
};

// Where an instruction jumps or points to, if it says so itself. It may lie outside the code.
std::optional<std::int64_t> target_of(std::span<const Word> code, std::uint32_t index,
                                      const Architecture& architecture);
// The register that holds where it jumps to, if threads can differ in that.
std::optional<unsigned> target_register_of(Word word);

// Throws a Refusal.
CountingPlan plan_counting(std::span<const Word> code, const Landmarks& landmarks, unsigned architecture);

}  // namespace lanescope::collector
