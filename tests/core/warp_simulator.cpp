#include "tests/core/warp_simulator.hpp"

#include <bit>
#include <format>
#include <utility>

#include "core/topics/threads/topic.hpp"

namespace lanescope::test {
namespace {

using Lanes = std::uint32_t;
using ActivityByStart = std::map<std::uint32_t, BlockActivity>;
using Why = std::pair<const CauseKind*, std::uint32_t>;

struct Statement {
  enum Kind : std::uint8_t { work, choice, switch_, loop, break_, continue_, exit, call };

  Kind kind = work;
  std::uint32_t line = 0;
  double chance = 0;     // that a thread takes its jump
  bool uniform = false;  // then a whole warp decides as one
  std::vector<std::vector<Statement>> arms;
  std::uint32_t first = 0;  // instructions
  std::uint32_t length = 0;
  std::vector<std::uint32_t> arm_ends;
  std::uint32_t join = 0;
};

class Generator {
 public:
  explicit Generator(std::mt19937& random) : random_(random) {}

  std::vector<Statement> sequence(int count, int depth, bool in_loop, bool in_function) {
    std::vector<Statement> statements;
    for (int i = 0; i < count; ++i) {
      statements.push_back(statement(depth, in_loop, in_function));
      statements.push_back({.line = ++line_, .length = 1 + pick(20)});
    }
    return statements;
  }

 private:
  std::uint32_t pick(std::uint32_t below) { return random_() % below; }

  Statement statement(int depth, bool in_loop, bool in_function) {
    using enum Statement::Kind;
    constexpr std::array kinds{choice, choice, choice, loop, loop, loop, switch_, call, break_, continue_, exit, work};
    Statement made{kinds[pick(kinds.size())], ++line_, (1 + pick(9)) / 10.0, pick(3) == 0};
    const bool is_nested = made.kind == choice || made.kind == loop || made.kind == switch_ || made.kind == call;
    if ((is_nested && depth == 3) || (!in_loop && (made.kind == break_ || made.kind == continue_)) ||
        (in_function && made.kind == exit)) {
      made.kind = work;
    }
    if (made.kind == work) made.length = 1;
    if (made.kind == loop || made.kind == exit || made.kind == break_) made.chance /= 2;
    std::uint32_t arms = made.kind == loop || made.kind == call ? 1 : 0;
    if (made.kind == choice) arms = 2;
    if (made.kind == switch_) arms = 3;
    for (std::uint32_t arm = 0; arm < arms; ++arm) {
      const int count = made.kind == choice && arm == 1 ? static_cast<int>(pick(2)) : 1 + static_cast<int>(pick(2));
      made.arms.push_back(sequence(count, depth + 1, made.kind == loop || (in_loop && made.kind != call),
                                   in_function || made.kind == call));
    }
    return made;
  }

  std::mt19937& random_;
  std::uint32_t line_ = 1;
};

class Compiler {
 public:
  Code compile(std::vector<Statement>& program) {
    emit("MOV R1, R2", 1);
    emit_all(program);
    emit("EXIT", 1);
    for (std::size_t i = 0; i < calls_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
      Statement& call = *calls_[i];
      patch(call.first);
      call.arm_ends = {emit("MOV R1, R2", call.line)};
      emit_all(call.arms[0]);
      call.join = emit("RET.REL.NODEC R4 0x0", call.line);
    }
    return std::move(code_);
  }

 private:
  std::uint32_t emit(const std::string& sass, std::uint32_t line) {
    while (code_.locations.size() <= line)
      code_.locations.push_back({0, static_cast<std::uint32_t>(code_.locations.size())});
    code_.offsets.push_back(code_.size() * instruction_bytes);
    code_.sass.push_back(sass);
    code_.location.push_back(static_cast<std::int32_t>(line));
    return code_.size() - 1;
  }

  // Lets the jump go to the next instruction.
  void patch(std::uint32_t jump, const char* separator = " ") {
    code_.sass[jump] += std::format("{}{:#x}", separator, code_.size() * instruction_bytes);
  }

  void emit_all(std::vector<Statement>& statements) {
    for (Statement& statement : statements) emit_statement(statement);
  }

  void emit_statement(Statement& s) {
    s.first = code_.size();
    switch (s.kind) {
      case Statement::work:
        for (std::uint32_t i = 0; i < s.length; ++i) emit("FADD R0, R0, R1", s.line);
        return;
      case Statement::exit:
        emit("@P0 EXIT", s.line);
        return;
      case Statement::break_:
      case Statement::continue_:
        (s.kind == Statement::break_ ? breaks_ : continues_).push_back(emit("@P0 BRA", s.line));
        return;
      case Statement::call:
        emit("CALL.REL.NOINC", s.line);
        return calls_.push_back(&s);
      case Statement::loop:
        return emit_loop(s);
      default:
        return emit_arms(s);
    }
  }

  void emit_arms(Statement& s) {
    emit(s.kind == Statement::choice ? "@P0 BRA" : "BRX R4 -0x10 (targets", s.line);
    for (std::size_t arm = 0; arm < s.arms.size(); ++arm) {
      if (s.kind == Statement::switch_ || arm > 0) patch(s.first, s.kind == Statement::switch_ && arm > 0 ? "," : " ");
      emit_all(s.arms[arm]);
      if (arm + 1 < s.arms.size()) s.arm_ends.push_back(emit("BRA", s.line));
    }
    for (const std::uint32_t end : s.arm_ends) patch(end);
    s.join = emit("BSYNC B0", s.line);
  }

  void emit_loop(Statement& s) {
    auto outer = std::pair(std::exchange(breaks_, {emit("@P0 BRA", s.line)}), std::exchange(continues_, {}));
    emit("MOV R1, R2", s.line);
    emit("MOV R1, R2", s.line);
    emit_all(s.arms[0]);
    for (const std::uint32_t jump : continues_) patch(jump);
    s.arm_ends = {emit("BSYNC B1", s.line)};
    emit(std::format("@!P0 BRA {:#x}", (s.first + 2) * instruction_bytes), s.line);
    for (const std::uint32_t jump : breaks_) patch(jump);
    s.join = emit("BSYNC B0", s.line);
    std::tie(breaks_, continues_) = std::move(outer);
  }

  Code code_;
  std::vector<std::uint32_t> breaks_;
  std::vector<std::uint32_t> continues_;
  std::vector<Statement*> calls_;
};

class Warp {
 public:
  Warp(std::mt19937& random, SimulatedKernel& out, ActivityByStart& activity)
      : random_(random), out_(out), activity_(activity) {}

  void run(const std::vector<Statement>& program, Lanes lanes) {
    Group group{lanes};
    group.parted.fill({0, {&threads::kind::partial_warp, 1}});
    execute(0, group);
    run_all(program, group);
    execute(program.back().first + program.back().length, group);
  }

 private:
  struct Group {
    Lanes lanes = 0;
    // For each thread that is not in it: when, and by what, it was last parted from one that is.
    std::array<std::pair<int, Why>, warp_size> parted{};
  };

  void execute(std::uint32_t first, const Group& group, std::optional<Lanes> taken = {}, std::uint32_t length = 1) {
    if (group.lanes == 0) return;
    Columns& counts = out_.kernel.shapes[0].columns;
    for (std::uint32_t i = first; i < first + length; ++i) {
      ++counts[Metric::warp_instructions][i];
      counts[Metric::thread_instructions][i] += std::popcount(group.lanes);
      counts[Metric::predicated_on][i] += std::popcount(taken.value_or(group.lanes));
    }
    Activity& activity = activity_.try_emplace(first, first, first + length - 1).first->second.each;
    ++activity.warps[std::popcount(group.lanes)];
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
      activity.lanes[lane] += group.lanes >> lane & 1;
      if ((group.lanes >> lane & 1) == 0) out_.true_charges[group.parted[lane].second] += length;
    }
  }

  Lanes choose(const Statement& s, Lanes lanes) {
    const auto happens = [&] { return random_() % 1000 < static_cast<unsigned>(s.chance * 1000); };
    if (s.uniform) return happens() ? lanes : 0;
    Lanes chosen = 0;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) chosen |= static_cast<Lanes>(happens()) << lane;
    return chosen & lanes;
  }

  Group part_of(Group group, Lanes lanes, Why why) {
    ++time_;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
      if (((group.lanes & ~lanes) >> lane & 1) != 0) group.parted[lane] = {time_, why};
    }
    group.lanes = lanes;
    return group;
  }

  // Returns those that take the jump, and leaves the others in `group`.
  Group split(std::uint32_t i, Group& group, Lanes taken, Why why) {
    if (taken != 0 && taken != group.lanes && out_.kernel.code.sass[i] != "@P0 EXIT") {
      ++out_.kernel.shapes[0].columns[Metric::divergent_branches][i];
    }
    const Group jumping = part_of(group, taken, why);
    group = part_of(group, group.lanes & ~taken, why);
    return jumping;
  }

  Group jump(std::uint32_t i, Group& group, Lanes taken, Why why) {
    execute(i, group, taken);
    return split(i, group, taken, why);
  }

  // Each group runs the barrier by itself.
  void rejoin(std::uint32_t barrier, const std::vector<Group>& arriving, Group& whole) {
    whole = {};
    for (const Group& group : arriving) {
      if (group.lanes == 0) continue;
      execute(barrier, group);
      whole.lanes |= group.lanes;
      for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        whole.parted[lane] =
            whole.lanes == group.lanes ? group.parted[lane] : std::max(whole.parted[lane], group.parted[lane]);
      }
    }
  }

  void run_all(const std::vector<Statement>& statements, Group& group) {
    for (const Statement& statement : statements) {
      if (group.lanes != 0) run_statement(statement, group);
    }
  }

  void run_statement(const Statement& s, Group& group) {
    if (s.kind == Statement::work) {
      execute(s.first, group, {}, s.length);
    } else if (s.kind == Statement::call) {
      execute(s.first, group);
      execute(s.arm_ends[0], group);
      run_all(s.arms[0], group);
      execute(s.join, group);
    } else if (s.kind == Statement::loop) {
      run_loop(s, group);
    } else if (!s.arms.empty()) {
      run_arms(s, group);
    } else {
      Why why{s.kind == Statement::continue_ ? &threads::kind::branch : &threads::kind::loop, s.line};
      if (s.kind == Statement::exit && breaking_ == nullptr) why.first = &threads::kind::early_exit;
      const Group leaving = jump(s.first, group, choose(s, group.lanes), why);
      if (s.kind != Statement::exit) (s.kind == Statement::break_ ? breaking_ : continuing_)->push_back(leaving);
    }
  }

  void run_arms(const Statement& s, Group& group) {
    const Lanes taken = choose(s, group.lanes);
    execute(s.first, group, s.kind == Statement::choice ? taken : group.lanes);
    std::vector<Group> arms{group};
    arms.push_back(split(s.first, arms[0], taken, {&threads::kind::branch, s.line}));
    if (s.arms.size() > 2)
      arms.push_back(split(s.first, arms[0], choose(s, arms[0].lanes), {&threads::kind::branch, s.line}));
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      run_all(s.arms[arm], arms[arm]);
      if (arm < s.arm_ends.size()) execute(s.arm_ends[arm], arms[arm]);
    }
    rejoin(s.join, arms, group);
  }

  void run_loop(const Statement& s, Group& group) {
    const Why why{&threads::kind::loop, s.line};
    Group inside = group;
    std::vector<Group> done{jump(s.first, inside, choose(s, inside.lanes), why)};
    std::vector<Group> continued;
    const auto outer = std::pair(std::exchange(breaking_, &done), std::exchange(continuing_, &continued));
    execute(s.first + 1, inside);
    for (int trip = 1; inside.lanes != 0; ++trip) {
      execute(s.first + 2, inside);
      Group body = inside;
      run_all(s.arms[0], body);
      continued.push_back(body);
      rejoin(s.arm_ends[0], std::exchange(continued, {}), inside);
      const Group again = jump(s.arm_ends[0] + 1, inside, trip == 8 ? 0 : inside.lanes & ~choose(s, inside.lanes), why);
      done.push_back(std::exchange(inside, again));
    }
    std::tie(breaking_, continuing_) = outer;
    rejoin(s.join, done, group);
  }

  std::mt19937& random_;
  SimulatedKernel& out_;
  ActivityByStart& activity_;
  int time_ = 0;
  std::vector<Group>* breaking_ = nullptr;
  std::vector<Group>* continuing_ = nullptr;
};

}  // namespace

SimulatedKernel simulate_random_kernel(std::mt19937& random, int statements) {
  std::vector<Statement> program = Generator(random).sequence(statements, 0, false, statements > 20);
  SimulatedKernel out;
  out.kernel.code = Compiler().compile(program);
  Columns& counts = out.kernel.shapes.emplace_back().columns;
  for (const Metric metric :
       {Metric::warp_instructions, Metric::thread_instructions, Metric::predicated_on, Metric::divergent_branches}) {
    counts[metric].resize(out.kernel.code.size());
  }
  const Lanes last_warp = random() % 4 == 0 ? (1U << (1 + random() % 31)) - 1 : ~0U;
  const int warps_a_block = 1 << random() % 4;
  ActivityByStart activity;
  for (int warp = 1; warp <= 8; ++warp)
    Warp(random, out, activity).run(program, warp % warps_a_block == 0 ? last_warp : ~0U);
  for (const auto& [first, block] : activity) counts.activity.push_back(block);
  return out;
}

}  // namespace lanescope::test
