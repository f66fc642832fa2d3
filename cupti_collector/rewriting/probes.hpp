#pragma once

#include <cstdint>

#include "cupti_collector/rewriting/assembler.hpp"
#include "cupti_collector/rewriting/counting_plan.hpp"
#include "cupti_collector/rewriting/scratch.hpp"

namespace lanescope::collector {

// Writes the instructions that count. They change nothing that the kernel can see, and never split a warp.
class Probes {
 public:
  static unsigned registers_for(const Scratch& scratch) { return scratch.is_borrowed ? 12 : 11; }

  // They take the registers from `first_register`, an even one. Their arguments are at `arguments` in constant bank 0.
  Probes(Assembler& out, const Architecture& architecture, const Scratch& scratch, unsigned first_register,
         unsigned arguments);

  // At the kernel's start, and after a call to the driver's code, which may have used the same registers.
  void set_up(const CountingPlan& plan);
  // Before such a call.
  void wait_until_done();
  // After an instruction that puts its own address into a pair of registers.
  void correct_address(Word previous, std::int32_t bytes);
  void jump(Assembler::Label to);

  void count_block(const CountingPlan::Block& block);
  void count_active(CounterIndex counter);
  // Each of these comes just before `next`, and reads its operands.
  void count_splitting_block(const CountingPlan::Block& block, Word next);
  void count_guard(CounterIndex counter, Word next, bool is_uniform);
  // The threads that take the branch `next`, or those that do not.
  void count_way(CounterIndex counter, Word next, bool is_taken);
  void count_targets(CounterIndex counter, Word next);

  // Jumps to `sample` if this execution may be one of the sample. It places `back`.
  void draw(Assembler::Label sample, Assembler::Label back);
  // At `sample`: takes room in the log, or else jumps back.
  void begin_sample(std::uint32_t index, const CountingPlan::Stretch& stretch, Assembler::Label back);
  // Fills the sample's next rows.
  void log_access(const Access& access, Word next);

 private:
  // The cycles until a later instruction may use a result.
  static constexpr unsigned register_delay = 6;
  static constexpr unsigned predicate_delay = 13;
  static constexpr unsigned any_delay = 15;

  void emit(Word word, unsigned stall = register_delay);
  // These two take an unknown time. `wait` makes the next instruction wait for all of them.
  void emit_slow(Word word, unsigned stall = 2);
  void emit_store(Word word, std::int32_t offset);
  void wait() { waits_ |= 1U << scratch_.scoreboard; }

  void begin(unsigned waits = 0);
  void end();
  void load_argument(unsigned to, std::size_t offset, unsigned stall = register_delay);
  void restore_one();
  void jump_if_any(Assembler::Label to);

  unsigned condition_of(Word branch);
  void count_lanes(CounterIndex counter);
  void tally(unsigned guard);
  void add_to_bucket(CounterIndex counter, unsigned guard);

  void refresh_chance();
  void take_room(std::uint32_t bytes);
  void work_out_address(const Access& access);
  void log_spaces(const Access& access);

  Assembler& out_;
  Architecture architecture_;
  Scratch scratch_;
  unsigned arguments_;
  unsigned waits_ = 0;         // of the next instruction
  std::int32_t next_row_ = 0;  // from `row_`

  // Each of the first three starts a pair.
  unsigned address_;       // its lower half is also a temporary
  unsigned lane_address_;  // its lower half is 0 if the warp does not count its lanes
  unsigned one_;           // two more temporaries while a sample is taken
  unsigned counters_;
  unsigned higher_lanes_;
  unsigned chance_;  // of a sample, when this thread last looked
  unsigned temporary_;
  unsigned row_;  // this thread's place in the sample
  unsigned borrowed_predicate_;
};

}  // namespace lanescope::collector
