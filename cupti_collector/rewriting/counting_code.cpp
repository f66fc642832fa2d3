#include "cupti_collector/rewriting/counting_code.hpp"

#include <format>
#include <ranges>

#include "core/machine_code/opcodes.hpp"
#include "cupti_collector/rewriting/probes.hpp"
#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

constexpr unsigned reserved_registers = 2;  // the last ones of a kernel's count
constexpr unsigned max_registers = 255;
constexpr std::size_t padding = 16;  // the GPU fetches instructions ahead

// Its target is a register plus the kernel's start, which it gives as a distance.
bool jumps_from_the_start(Word word) {
  const bool is_absolute = op_of(word) == Op::ret && word[{85}] != 0;
  return is_one_of(word, {Op::brx, Op::brxu, Op::call_relative, Op::ret}) && !is_absolute;
}

// The result has three parts:
// 1. A jump in the place of each original instruction, to where it is now. So return addresses, jump tables and
//    function pointers stay right, however they were made.
// 2. The kernel, with its counters.
// 3. What has no room in line: a second version of each stretch, which logs its addresses, and some counters.
class Layout {
 public:
  Layout(const OriginalCode& original, const CountingPlan& plan, const Scratch& scratch, unsigned first_register,
         unsigned arguments)
      : code_(original.words),
        number_(original.architecture),
        architecture_(architecture_of(number_)),
        plan_(plan),
        own_scoreboard_(scratch.scoreboard),
        out_(architecture_),
        probes_(out_, architecture_, scratch, first_register, arguments),
        starts_(out_.make_labels(code_.size())),
        after_draws_(out_.make_labels(code_.size())),
        samples_(out_.make_labels(plan.stretches.size())),
        not_sampled_(out_.make_labels(plan.stretches.size())) {}

  CountingCode write() {
    const Assembler::Label entry = out_.make_labels(1);
    for (std::uint32_t i = 0; i < code_.size(); ++i) probes_.jump(i == 0 ? entry : starts_ + i);
    out_.place(entry);
    probes_.set_up(plan_);
    for (const CountingPlan::Block& block : plan_.blocks) write_block(block);
    for (const CountingPlan::Block* block : counted_aside_) {
      out_.place(starts_ + block->first);
      probes_.count_block(*block);
      probes_.jump(after_draws_ + block->first);
    }
    for (std::uint32_t i = 0; i < plan_.stretches.size(); ++i) write_sample(i);
    for (std::size_t i = 0; i < padding || out_.position() % padding != 0; ++i) probes_.wait_until_done();
    std::vector<Word> words = out_.finish();
    mark_probes_that_wait(words);
    return {std::move(words), std::move(places_), std::move(origins_)};
  }

 private:
  // A probe that reads the operands of the next instruction does that one's waiting.
  void mark_probes_that_wait(std::span<const Word> words) {
    origins_.resize(words.size());
    std::uint32_t next = 0;
    for (const auto [word, origin] : std::views::zip(words, origins_) | std::views::reverse) {
      if (origin.role == Origin::Role::own) {
        next = origin.instruction;
      } else if ((word[field::waits_for] & ~(1U << own_scoreboard_)) != 0) {
        origin = {Origin::Role::waits_instead, next};
      }
    }
  }

  void write_block(const CountingPlan::Block& block) {
    if (block.is_bare && block.first > 0 && splits(block.first - 1)) {
      counted_aside_.push_back(&block);
      out_.place(after_draws_ + block.first);
      return places_.push_back(write_instruction(block.first));
    }
    const bool leads_to_bare_block = splits(block.last) && plan_.bare_block_at(block.last + 1) != nullptr;
    for (std::uint32_t i = block.first; i <= block.last; ++i) {
      out_.place(starts_ + i);
      if (i > 0 && op_of(code_[i - 1]) == Op::call_absolute) probes_.set_up(plan_);
      if (i == block.first && !block.may_split) probes_.count_block(block);
      if (stretch_ < plan_.stretches.size() && plan_.stretches[stretch_].steps.front().instruction == i) {
        probes_.draw(samples_ + stretch_, not_sampled_ + stretch_);
        ++stretch_;
      }
      out_.place(after_draws_ + i);
      if (i == block.last && block.may_split) probes_.count_splitting_block(block, code_[i]);
      if (i == block.last && block.targets) probes_.count_targets(*block.targets, code_[i]);
      if (i == block.last && splits(i)) count_ways_to_bare_blocks(block);
      places_.push_back(write_instruction(i));
    }
    if (block.passing && !leads_to_bare_block) probes_.count_active(*block.passing);
  }

  // Whether it is a plain branch whose threads may disagree.
  [[nodiscard]] bool splits(std::uint32_t index) const {
    return op_of(code_[index]) == Op::bra &&
           std::ranges::lower_bound(plan_.blocks, index, {}, &CountingPlan::Block::last)->may_split;
  }

  void count_ways_to_bare_blocks(const CountingPlan::Block& block) {
    const Word branch = code_[block.last];
    if (const auto* target = plan_.bare_block_at(target_of(code_, block.last, architecture_).value()))
      probes_.count_way(target->active, branch, true);
    if (const auto* next = plan_.bare_block_at(block.last + 1)) {
      probes_.count_way(next->active, branch, false);
      if (block.passing) probes_.count_way(*block.passing, branch, false);
    }
  }

  // It ends before the stretch's last instruction, of which one is enough.
  void write_sample(std::uint32_t index) {
    const CountingPlan::Stretch& stretch = plan_.stretches[index];
    out_.place(samples_ + index);
    probes_.begin_sample(index, stretch, not_sampled_ + index);
    std::uint32_t next = stretch.steps.front().instruction;
    for (const auto& [instruction, access] : stretch.steps) {
      while (next < instruction) write_instruction(next++);
      probes_.log_access(access, code_[instruction]);
    }
    probes_.jump(after_draws_ + next);
  }

  // Returns its place.
  std::uint32_t write_instruction(std::uint32_t index) {
    const Word word = code_[index];
    if (const auto& guard = plan_.guards[index]; guard && guard->is_counted_here)
      probes_.count_guard(guard->counter, word, has_uniform_guard(word, number_));
    if (op_of(word) == Op::call_absolute) probes_.wait_until_done();

    const std::uint32_t place = out_.position();
    origins_.resize(place);
    origins_.push_back({Origin::Role::own, index});
    const auto moved = static_cast<std::int32_t>((place - index) * sizeof(Word));
    if (const std::optional<std::int64_t> target = target_of(code_, index, architecture_)) {
      out_.keep(word);
      out_.aim_at((splits(index) && plan_.bare_block_at(*target) != nullptr ? after_draws_ : starts_) + *target);
    } else {
      out_.keep(jumps_from_the_start(word) ? architecture_.with_distance(word, architecture_.distance_of(word) - moved)
                                           : word);
    }
    if (op_of(word) == Op::lepc) probes_.correct_address(word, -moved);
    return place;
  }

  std::span<const Word> code_;
  unsigned number_;
  Architecture architecture_;
  const CountingPlan& plan_;
  unsigned own_scoreboard_;
  Assembler out_;
  Probes probes_;
  // Labels for each instruction, and for each stretch.
  Assembler::Label starts_;
  Assembler::Label after_draws_;
  Assembler::Label samples_;
  Assembler::Label not_sampled_;
  std::vector<std::uint32_t> places_;
  std::vector<Origin> origins_;
  std::vector<const CountingPlan::Block*> counted_aside_;  // for the threads that come by other jumps
  std::uint32_t stretch_ = 0;                              // the next
};

}  // namespace

CountingCode add_probes(OriginalCode original, unsigned arguments) {
  CountingPlan plan = plan_counting(original.words, original.landmarks, original.architecture);
  const Scratch scratch = make_scratch(original.words);
  const unsigned first_register = (std::max(original.registers, 4U) - reserved_registers + 1) / 2 * 2;
  const unsigned registers = first_register + Probes::registers_for(scratch) + reserved_registers;
  if (registers > max_registers)
    throw Refusal(std::format("its {} registers leave no room for more", original.registers));

  CountingCode code = Layout(original, plan, scratch, first_register, arguments).write();
  code.registers = registers;
  code.plan = std::move(plan);
  return code;
}

}  // namespace lanescope::collector
