#include "cupti_collector/rewriting/probes.hpp"

#include <cstddef>
#include <utility>

#include "cupti_collector/rewriting/instructions.hpp"

namespace lanescope::collector {

using namespace sass;

namespace {

// Times this, numbers that rise in any steps spread evenly over 32 bits.
constexpr Number golden_ratio{0x9e3779b9};

constexpr Predicate opposite(Predicate predicate) { return predicate ^ negated; }

}  // namespace

Probes::Probes(Assembler& out, const Architecture& architecture, const Scratch& scratch, unsigned first_register,
               unsigned arguments)
    : out_(out),
      architecture_(architecture),
      scratch_(scratch),
      arguments_(arguments),
      address_(first_register),
      lane_address_(first_register + 2),
      one_(first_register + 4),
      counters_(first_register + 6),
      higher_lanes_(first_register + 7),
      chance_(first_register + 8),
      temporary_(first_register + 9),
      row_(first_register + 10),
      borrowed_predicate_(first_register + 11) {}

void Probes::set_up(const CountingPlan& plan) {
  const Register last_set = one_;
  const Register lanes_chance = one_ + 1;
  const Predicate counts_lanes = scratch_.second_predicate.value_or(scratch_.predicate);
  wait();
  begin();
  emit_slow(read_special(temporary_, Special::place), 1);
  emit_slow(read_special(higher_lanes_, Special::higher_lanes), 1);
  emit_slow(read_special(lane_address_, Special::lane), 1);
  load_argument(address_ + 1, offsetof(ProbeArguments, upper_half), 1);
  load_argument(lane_address_ + 1, offsetof(ProbeArguments, upper_half), 1);
  load_argument(counters_, offsetof(ProbeArguments, counters), 1);
  load_argument(chance_, offsetof(ProbeArguments, first_chance), 1);
  load_argument(last_set, offsetof(ProbeArguments, last_set), 1);
  load_argument(lanes_chance, offsetof(ProbeArguments, lanes_chance), 2);
  wait();
  emit(shift_right(temporary_, temporary_, Number{8}));  // what is left names the multiprocessor and the warp in it
  emit(multiply_add(temporary_, temporary_, golden_ratio, zero_register));
  emit(compare(counts_lanes, temporary_, Comparison::at_most, lanes_chance), 1);
  emit(shift_right(temporary_, temporary_, Number{18}));
  emit(bits_in_both(temporary_, temporary_, last_set));
  emit(multiply_add(counters_, temporary_, Number{plan.bytes_of_counters()}, counters_));
  emit(multiply_add(lane_address_, lane_address_, Number{sizeof(std::uint64_t)}, counters_));
  if (!scratch_.second_predicate) emit(when(opposite(counts_lanes), move(lane_address_, zero_register)), 1);
  restore_one();
  end();
}

void Probes::wait_until_done() {
  wait();
  emit(nothing(), 1);
}

void Probes::correct_address(Word previous, std::int32_t bytes) {
  if (previous[field::sets_on_write] != no_scoreboard) waits_ |= 1U << previous[field::sets_on_write];
  emit(nothing(), any_delay);
  emit(when(previous[field::guard], multiply_add_to_pair(previous[field::result], one_, bytes)), any_delay);
}

void Probes::jump(Assembler::Label to) {
  emit(branch(), 5);
  out_.aim_at(to);
}

void Probes::count_block(const CountingPlan::Block& block) {
  begin();
  tally(true_predicate);
  add_to_bucket(block.active, true_predicate);
  count_lanes(block.lanes);
  end();
}

void Probes::count_active(CounterIndex counter) {
  begin();
  tally(true_predicate);
  add_to_bucket(counter, true_predicate);
  end();
}

void Probes::count_splitting_block(const CountingPlan::Block& block, Word next) {
  const Predicate agree = scratch_.predicate;
  begin(next[field::waits_for]);
  const Predicate condition = condition_of(next);
  emit(vote(agree, Vote::alike, condition), predicate_delay - register_delay - 2);
  tally(true_predicate);
  wait();
  emit(when(opposite(agree), add(temporary_, temporary_, Number{32})), register_delay - 2);
  add_to_bucket(block.active, true_predicate);
  count_lanes(block.lanes);
  end();
}

void Probes::count_guard(CounterIndex counter, Word next, bool is_uniform) {
  Predicate guard = next[field::guard];
  begin(next[field::waits_for]);
  if (is_uniform) {
    emit(nothing(), any_delay);
    emit(move_uniform_predicate(scratch_.predicate, guard), predicate_delay);
    guard = scratch_.predicate;
  }
  tally(guard);
  add_to_bucket(counter, guard);
  end();
}

void Probes::count_way(CounterIndex counter, Word next, bool is_taken) {
  begin(next[field::waits_for]);
  const Predicate goes = is_taken ? condition_of(next) : opposite(condition_of(next));
  tally(goes);
  add_to_bucket(counter, goes);
  end();
}

// One thread of each group that jumps to the same place is counted.
void Probes::count_targets(CounterIndex counter, Word next) {
  const Predicate guard = next[field::guard];
  const Predicate follows = scratch_.predicate;
  begin(next[field::waits_for]);
  emit(nothing());
  emit_slow(when(guard, lanes_with_same(temporary_, *target_register_of(next))));
  wait();
  emit(share_a_bit_or(follows, temporary_, higher_lanes_, opposite(guard)), predicate_delay);
  tally(opposite(follows));
  add_to_bucket(counter, opposite(follows));
  end();
}

// The clock is the same for all threads of the warp.
void Probes::draw(Assembler::Label sample, Assembler::Label back) {
  const Predicate is_drawn = scratch_.predicate;
  begin();
  emit(read_clock(temporary_));
  emit(multiply_add(temporary_, temporary_, golden_ratio, zero_register));
  emit(compare(is_drawn, temporary_, Comparison::less, chance_), predicate_delay);
  emit(vote(is_drawn, Vote::all, is_drawn), predicate_delay);
  emit(when(is_drawn, branch()), 5);
  out_.aim_at(sample);
  out_.place(back);
  end();
}

void Probes::begin_sample(std::uint32_t index, const CountingPlan::Stretch& stretch, Assembler::Label back) {
  refresh_chance();
  emit(compare(scratch_.predicate, temporary_, Comparison::at_least, chance_));
  jump_if_any(back);

  take_room(stretch.bytes);
  emit(add(temporary_, row_, Number{stretch.bytes}));
  load_argument(one_, offsetof(ProbeArguments, log_bytes));
  emit(compare(scratch_.predicate, temporary_, Comparison::greater, one_));
  jump_if_any(back);

  emit(add(address_, address_, row_), 1);
  emit(move(temporary_, Number{index}));
  emit_store(store(address_, temporary_), log_header_bytes + offsetof(SampleHeader, stretch));
  emit_store(store(address_, chance_), log_header_bytes + offsetof(SampleHeader, threshold));
  emit_slow(read_special(row_, Special::lane));
  wait();
  emit(multiply_add(row_, row_, Number{sizeof(std::uint32_t)}, address_));
  next_row_ = log_header_bytes + sizeof(SampleHeader);
  end();
}

void Probes::log_access(const Access& access, Word next) {
  Predicate guard = next[field::guard];
  wait();
  begin(next[field::waits_for]);
  emit(nothing(), any_delay);
  if (access.is_source_of_copy()) {  // threads for which this is false only write zeros
    emit(both(scratch_.predicate, guard, next[field::predicate_operand]), 1);
    guard = scratch_.predicate;
  }
  work_out_address(access);
  emit(move(address_, row_));
  emit_store(when(guard, store(address_, temporary_)), std::exchange(next_row_, next_row_ + row_bytes));
  if (access.space == Access::Space::generic) log_spaces(access);
  wait();
  restore_one();
  end();
}

void Probes::emit(Word word, unsigned stall) {
  out_.insert(word.with(field::stall, stall)
                  .with(field::keeps_issuing, stall < 12 ? 1 : 0)
                  .with(field::waits_for, std::exchange(waits_, 0)));
}

void Probes::emit_slow(Word word, unsigned stall) { emit(word.with(field::sets_on_write, scratch_.scoreboard), stall); }

void Probes::emit_store(Word word, std::int32_t offset) {
  emit(word.with(field::access_offset, offset)
           .with(field::ordering, architecture_.coherent_in_gpu)
           .with(field::sets_on_read, scratch_.scoreboard),
       2);
}

void Probes::begin(unsigned waits) {
  waits_ |= waits;
  if (!scratch_.is_borrowed) return;
  waits_ |= scratch_.waits_to_borrow;
  emit(nothing(), predicate_delay);
  emit(select(borrowed_predicate_, opposite(scratch_.predicate), zero_register, Number{1}), 2);
}

void Probes::end() {
  if (scratch_.is_borrowed)
    emit(compare(scratch_.predicate, borrowed_predicate_, Comparison::unequal, zero_register), predicate_delay);
}

void Probes::load_argument(unsigned to, std::size_t offset, unsigned stall) {
  if (architecture_.has_constant_operands) return emit(move_constant(to, arguments_ + offset), stall);
  emit_slow(load_constant(to, arguments_ + offset));
  if (stall >= register_delay) wait();
}

void Probes::restore_one() {
  emit(move(one_, Number{1}), 1);
  emit(move(one_ + 1, zero_register));
}

// By the scratch predicate, which the last instruction has set.
void Probes::jump_if_any(Assembler::Label to) {
  restore_one();
  emit(vote(scratch_.predicate, Vote::any, scratch_.predicate), predicate_delay);
  emit(when(scratch_.predicate, branch()), 5);
  out_.aim_at(to);
}

// It may be the scratch predicate.
unsigned Probes::condition_of(Word branch) {
  if (branch[field::predicate_operand] == true_predicate) return branch[field::guard];
  emit(both(scratch_.predicate, branch[field::guard], branch[field::predicate_operand]), predicate_delay);
  return scratch_.predicate;
}

void Probes::count_lanes(CounterIndex counter) {
  if (!scratch_.second_predicate)
    emit(compare(scratch_.predicate, lane_address_, Comparison::unequal, zero_register), predicate_delay);
  emit_store(when(scratch_.second_predicate.value_or(scratch_.predicate), add_pair(lane_address_, one_)),
             counter * counter_bytes);
}

// Leaves these threads in `address_`, and starts to count them into `temporary_`.
void Probes::tally(unsigned guard) {
  wait();
  emit(ballot(address_, guard));
  emit_slow(count_bits(temporary_, address_));
}

// The highest of the threads does it for all.
void Probes::add_to_bucket(CounterIndex counter, unsigned guard) {
  const Predicate follows = scratch_.predicate;
  emit(share_a_bit_or(follows, address_, higher_lanes_, opposite(guard)), 2);
  wait();
  emit(multiply_add(address_, temporary_, Number{sizeof(std::uint64_t)}, counters_), predicate_delay - 2);
  emit_store(when(opposite(follows), add_pair(address_, one_)),
             static_cast<std::int32_t>(counter * counter_bytes - sizeof(std::uint64_t)));
}

// Other warps have filled the log meanwhile. It leaves the log's address in `address_`.
void Probes::refresh_chance() {
  const Register level = one_;
  const Register other = one_ + 1;
  wait();
  load_argument(address_, offsetof(ProbeArguments, log));
  emit_slow(load(level, address_).with(field::ordering, architecture_.coherent_in_gpu));
  load_argument(chance_, offsetof(ProbeArguments, first_chance), 1);
  load_argument(other, offsetof(ProbeArguments, level_shift));
  wait();
  emit(shift_right(level, level, other));
  load_argument(other, offsetof(ProbeArguments, free_levels));
  emit(compare(scratch_.predicate, level, Comparison::greater, other), 2);
  emit(multiply_add(level, other, Number{~0U}, level), predicate_delay - 2);
  emit(when(scratch_.predicate, shift_right(chance_, chance_, level)));
}

// Leaves the sample's offset in `row_`.
void Probes::take_room(std::uint32_t bytes) {
  const Predicate follows = scratch_.predicate;
  emit(ballot(temporary_, true_predicate));
  emit(share_a_bit_or(follows, temporary_, higher_lanes_, opposite(true_predicate)), 2);
  emit(move(one_, Number{bytes}), predicate_delay - 2);
  emit_slow(when(opposite(follows), fetch_and_add(one_ + 1, address_, one_))
                .with(field::ordering, architecture_.coherent_in_gpu));
  emit_slow(highest_bit(temporary_, temporary_));
  wait();
  emit_slow(read_lane(row_, one_ + 1, temporary_));
  wait();
}

// Leaves its lower half in `one_`, and what is logged in `temporary_`: bit 0 shows that the thread took part, and the
// upper half is mixed in above the bits that choose a sector or a bank.
void Probes::work_out_address(const Access& access) {
  const bool has_upper_half = access.is_wide && access.address != zero_register;
  emit(move(one_, Number{static_cast<std::uint32_t>(access.offset)}), 1);
  emit(move(one_ + 1, has_upper_half ? access.address + 1 : zero_register));
  emit(multiply_add(one_, access.address, Number{access.scale}, one_));
  if (access.uniform) {
    emit(move_uniform(temporary_, *access.uniform));
    emit(add(one_, one_, temporary_));
  }
  emit(multiply_add(temporary_, one_ + 1, Number{golden_ratio.value << 7}, one_));
  emit(bits_in_either(temporary_, temporary_, Number{1}), 1);
}

void Probes::log_spaces(const Access& access) {
  const Predicate is_there = scratch_.predicate;
  wait();
  if (access.uniform) {
    emit(move_uniform(temporary_, *access.uniform + 1));
    emit(add(one_ + 1, one_ + 1, temporary_));
  }
  emit(move(temporary_, Number{std::to_underlying(Access::Space::global)}));
  for (const Access::Space space : {Access::Space::shared, Access::Space::local}) {
    emit_slow(is_in_window(is_there, one_, space == Access::Space::shared));
    wait();
    emit(when(is_there, move(temporary_, Number{std::to_underlying(space)})));
  }
  emit_store(store(address_, temporary_), std::exchange(next_row_, next_row_ + row_bytes));
}

}  // namespace lanescope::collector
