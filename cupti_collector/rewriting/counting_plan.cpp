#include "cupti_collector/rewriting/counting_plan.hpp"

#include <format>
#include <map>
#include <ranges>

#include "core/machine_code/opcodes.hpp"
#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

constexpr CounterIndex max_counters = 1 << 14;
constexpr std::size_t max_accesses_in_stretch = 16;  // so that a small log still holds several samples

bool is_jump(Word word) {
  return is_one_of(word, {Op::bra, Op::brx, Op::brxu, Op::call_relative, Op::call_absolute, Op::ret});
}

// From here to ENDCOLLECTIVE, threads that stand at different places in the code run as one.
bool begins_collective(Word word) { return op_of(word) == Op::warpsync && word[{86}] != 0; }

bool may_join_threads(Word word) {
  return is_one_of(word, {Op::warpsync, Op::endcollective, Op::bar, Op::cluster_barrier, Op::yield, Op::nanosleep});
}

bool ends_block(Word word) {
  return is_jump(word) || may_join_threads(word) || is_one_of(word, {Op::exit, Op::bsync, Op::bpt});
}

bool is_guarded(Word word) { return word[field::guard] != true_predicate; }
bool has_second_condition(Word word) { return word[field::predicate_operand] != true_predicate; }
// As BRA.DIV does, which all threads take or none.
bool branches_as_a_warp(Word word) { return op_of(word) == Op::bra && word[{32, 2}] != 0; }

class Planner {
 public:
  Planner(std::span<const Word> code, const Landmarks& landmarks, unsigned architecture)
      : code_(code), landmarks_(landmarks), number_(architecture), architecture_(architecture_of(architecture)) {}

  CountingPlan plan() {
    plan_.guards.resize(code_.size());
    find_targets();
    add_blocks();
    for (std::size_t i = 0; i < plan_.blocks.size(); ++i) {
      add_guards(i);
      add_stretches(plan_.blocks[i]);
    }
    if (plan_.counters > max_counters) throw Refusal("it has too many basic blocks");
    return std::move(plan_);
  }

 private:
  void find_targets() {
    targets_ = landmarks_.entries;
    for (std::uint32_t i = 0; i < code_.size(); ++i) {
      const Word word = code_[i];
      if (op_of(word) == Op::usetmaxreg) throw Refusal("it changes its number of registers while it runs");
      if (op_of(word) >= Op::first_wgmma && op_of(word) <= Op::last_wgmma)
        throw Refusal("it uses wgmma, whose accesses to shared memory have no addresses to sample");
      if (!is_understood(word, number_))
        throw Refusal(std::format("it has an instruction that is not known ({:#x})", word[field::opcode]));
      plan_.jumps.push_back(is_jump(word));
      const std::optional<std::int64_t> target = target_of(code_, i, architecture_);
      if (target && (*target < 0 || *target >= std::ssize(code_))) throw Refusal("it jumps out of its own code");
      // Threads do not jump to where BSSY points.
      if (target && op_of(word) != Op::bssy) targets_.insert(*target);
    }
  }

  void add_blocks() {
    // Threads from two calls reach a return together only if something in the function has joined them.
    const bool returns_may_split = std::ranges::any_of(code_, may_join_threads);
    const bool order_matters = shares_barriers(code_);
    bool in_collective = false;
    for (std::uint32_t i = 0, first = 0; i < code_.size(); ++i) {
      const Word word = code_[i];
      if (in_collective && (is_guarded(word) || targets_.contains(i) || !accesses_of(word, architecture_).empty()))
        throw Refusal("it has a collective operation of an unknown kind");
      in_collective = begins_collective(word) || (in_collective && op_of(word) != Op::endcollective);
      if (i + 1 < code_.size() && (in_collective || !(ends_block(word) || targets_.contains(i + 1)))) continue;
      CountingPlan::Block block{std::exchange(first, i + 1), i, plan_.counters++, plan_.counters++};
      block.may_split = is_jump(word) && !branches_as_a_warp(word) && (is_guarded(word) || has_second_condition(word));
      if (block.may_split) ++plan_.counters;
      if (target_register_of(word) && (returns_may_split || op_of(word) != Op::ret)) block.targets = plan_.counters++;
      block.is_bare = order_matters && op_of(code_[block.first]) == Op::bsync;
      plan_.blocks.push_back(block);
    }
  }

  // One counter serves a predicate until it is written.
  void add_guards(std::size_t index) {
    CountingPlan::Block& block = plan_.blocks[index];
    std::map<std::pair<unsigned, bool>, CountingPlan::Guard> counted;  // by predicate, and whether that is uniform
    for (std::uint32_t i = block.first; i <= block.last; ++i) {
      const Word word = code_[i];
      const std::pair<unsigned, bool> predicate(word[field::guard] % negated, has_uniform_guard(word, number_));
      const bool is_negated = word[field::guard] >= negated;
      std::optional<CountingPlan::Guard>& guard = plan_.guards[i];
      if (predicate.first == true_predicate) {
        if (is_negated) guard = all_threads_of(block);
      } else if (const auto known = counted.find(predicate); known != counted.end()) {
        guard = {.counter = known->second.counter, .is_opposite = known->second.is_opposite != is_negated};
      } else if (is_one_of(word, {Op::bra, Op::exit}) && !has_second_condition(word) && !branches_as_a_warp(word)) {
        guard = threads_past(index);
      } else {
        guard = {.counter = plan_.counters++, .is_counted_here = true};
        counted[predicate] = {.counter = guard->counter, .is_opposite = is_negated};
      }
      std::erase_if(counted,
                    [&](const auto& entry) { return (predicates_written_by(word) >> entry.first.first & 1) != 0; });
    }
  }

  static CountingPlan::Guard all_threads_of(const CountingPlan::Block& block) {
    return {block.active, static_cast<std::uint8_t>(block.may_split ? 2 : 1), true};
  }

  // Counting those that go on costs a loop nothing until it ends.
  CountingPlan::Guard threads_past(std::size_t index) {
    CountingPlan::Block& block = plan_.blocks[index];
    if (index + 1 < plan_.blocks.size() && !targets_.contains(block.last + 1))
      return all_threads_of(plan_.blocks[index + 1]);
    block.passing = plan_.counters++;
    return {.counter = *block.passing, .is_opposite = true};
  }

  void add_stretches(const CountingPlan::Block& block) {
    bool is_open = false;
    for (std::uint32_t i = block.first; i <= block.last; ++i) {
      const bool never_runs = code_[i][field::guard] == negated + true_predicate;
      for (const Access& access : never_runs ? std::vector<Access>() : accesses_of(code_[i], architecture_)) {
        CountingPlan::Stretch& stretch =
            std::exchange(is_open, true) ? plan_.stretches.back() : plan_.stretches.emplace_back();
        stretch.steps.push_back({i, access});
        stretch.bytes += access.space == Access::Space::generic ? 2 * row_bytes : row_bytes;
      }
      is_open =
          is_open && !landmarks_.listed.contains(i) && plan_.stretches.back().steps.size() < max_accesses_in_stretch;
    }
  }

  std::span<const Word> code_;
  const Landmarks& landmarks_;
  unsigned number_;
  Architecture architecture_;
  std::set<std::uint32_t> targets_;
  CountingPlan plan_;
};

constexpr unsigned register_form = 1;
constexpr unsigned immediate_form = 4;

}  // namespace

std::optional<std::int64_t> target_of(std::span<const Word> code, std::uint32_t index,
                                      const Architecture& architecture) {
  const Word word = code[index];
  const auto at = [&](std::int64_t bytes) { return index + 1 + bytes / std::int64_t{sizeof(Word)}; };
  if (op_of(word) == Op::bssy) return at(word.signed_value(field::immediate));
  const bool has_distance = op_of(word) == Op::bra || begins_collective(word) ||
                            (op_of(word) == Op::call_relative && word[field::form] == immediate_form);
  return has_distance ? std::optional(at(architecture.distance_of(word))) : std::nullopt;
}

std::optional<unsigned> target_register_of(Word word) {
  const bool is_indirect =
      is_one_of(word, {Op::brx, Op::ret}) ||
      (is_one_of(word, {Op::call_relative, Op::call_absolute}) && word[field::form] == register_form);
  return is_indirect && word[field::has_uniform_operand] == 0 ? std::optional<unsigned>(word[field::a]) : std::nullopt;
}

CountingPlan plan_counting(std::span<const Word> code, const Landmarks& landmarks, unsigned architecture) {
  return Planner(code, landmarks, architecture).plan();
}

}  // namespace lanescope::collector
