#include "core/topics/threads/tracing.hpp"

#include <cmath>
#include <numeric>

#include "core/sass/operands.hpp"
#include "core/topics/threads/branch_kinds.hpp"
#include "core/topics/threads/forms.hpp"
#include "core/topics/threads/warp_classes.hpp"

namespace lanescope::threads {

namespace {

// Goes through the instructions in order, and writes down their charges.
class Ledger {
 public:
  Ledger(const KernelCounts& counts, Diagnosis& out)
      : counts_(counts),
        code_(counts.kernel().code),
        counted_(counts.kernel()),
        flow_(counted_),
        origins_(counted_, flow_),
        classes_(counts.kernel(), counted_, flow_, origins_),
        kinds_(code_, counted_),
        out_(out) {}

  void write() {
    for (BlockId block = 0; block < counted_.graph.size(); ++block) {
      const std::vector<Charge> inactive = inactive_charges(block);
      for (std::uint32_t i = counted_.graph[block].first; i <= counted_.graph[block].last; ++i) {
        out_.first_charge.push_back(out_.charges.size());
        if (counted_.ran(block)) charge_instruction(i, inactive);
      }
    }
    out_.first_charge.push_back(out_.charges.size());
    for (const Origin& dropped : flow_.dropped()) {
      for (const IdleThreads::Part& part : origins_.resolve({{{dropped, 1}}}).parts)
        contest(source_at(part.origin).cause, std::numeric_limits<double>::infinity());
    }
    // Of a loop's guard and its test, say, the one that idles more stands for the cause.
    std::vector<double> most(out_.causes.size());
    for (const auto& [origin, source] : sources_) {
      if (source.slots <= most[source.cause]) continue;
      most[source.cause] = source.slots;
      cause(source.cause).instruction = source.instruction;
    }
    for (const auto& [id, place] : worst_places_) {
      const auto distribution = Distribution::of(counts_.kernel(), std::span(&place.instruction, 1));
      cause(id).worst_place = place.instruction;
      cause(id).pattern = distribution ? distribution->pattern() : Pattern::none;
    }
    find_forms(out_, counts_, counted_.graph);
  }

 private:
  struct Source {
    std::uint32_t cause = 0;
    std::uint32_t instruction = 0;
    double slots = 0;
  };

  // Those of each of its instructions. Rounding the running sum makes them add up exactly.
  std::vector<Charge> inactive_charges(BlockId block) {
    const std::uint64_t inactive = counted_.inactive_on(counted_.graph[block].first);
    if (inactive == 0) return {};
    IdleThreads shares = classes_.shares_at(block);
    if (shares.parts.empty()) shares.add({counted_.graph[block].rank, Origin::Kind::unknown}, 1);
    std::map<std::uint32_t, double> by_cause;
    const std::uint32_t length = counted_.graph[block].last - counted_.graph[block].first + 1;
    for (const auto& [origin, share] : shares.parts) {
      Source& source = source_at(origin);
      by_cause[source.cause] += share;
      source.slots += share * static_cast<double>(inactive) * length;
    }

    std::vector<Charge> charges;
    double sum = 0;
    std::uint64_t charged = 0;
    for (const auto& [id, share] : by_cause) {
      const double slots = static_cast<double>(inactive) * length;
      if (by_cause.size() > 1 || shares.is_incomplete) contest(id, slots * (shares.is_incomplete ? 1 : 1 - share));
      if (Source& worst = worst_places_[id]; slots * share > worst.slots)
        worst = {id, counted_.graph[block].first, slots * share};
      sum += share;
      const auto rounded = static_cast<std::uint64_t>(std::llround(sum * static_cast<double>(inactive)));
      const std::uint64_t until = id == by_cause.rbegin()->first ? inactive : std::min(rounded, inactive);
      if (until > charged) charges.push_back({id, until - charged});
      charged = std::max(charged, until);
    }
    return charges;
  }

  void charge_instruction(std::uint32_t i, const std::vector<Charge>& inactive) {
    const Counts counts = counts_.of(i);
    const Instruction instruction(code_.sass[i]);
    const auto charge = [&](Charge added) {
      out_.charges.push_back(added);
      cause(added.cause).lost += added.lost;
      cause(added.cause).weighted_lost +=
          static_cast<double>(added.lost) * Counts::ratio(counts.weighted_lost(), counts.lost());
    };
    std::ranges::for_each(inactive, charge);
    if (const std::uint64_t predicated_off = counts.lost() - counts.inactive(); predicated_off > 0) {
      const std::optional<std::uint32_t> condition = condition_of(i, instruction);
      const std::uint32_t id = cause_at(&kind::predication, condition.value_or(i));
      cause(id).exact = cause(id).exact && condition;
      cause(id).is_never_true = (cause(id).is_never_true || cause(id).lost == 0) && counts.working() == 0;
      charge({id, predicated_off});
    }
    if (!code_.sass[i].contains('P')) return;
    const Operands operands(code_.sass[i]);
    for (std::uint8_t predicate = 0; predicate < Instruction::predicates; ++predicate) {
      if (operands.writes({Register::File::predicate, predicate})) last_writers_[predicate] = i;
    }
  }

  // The last instruction before it that sets its guard, if no way leads round that one.
  [[nodiscard]] std::optional<std::uint32_t> condition_of(std::uint32_t i, const Instruction& instruction) const {
    const std::optional<std::uint32_t> writer =
        instruction.guard() ? last_writers_[*instruction.guard()] : std::nullopt;
    const FlowGraph& graph = counted_.graph;
    return writer && graph.dominates(graph.block_of(*writer), graph.block_of(i)) ? writer : std::nullopt;
  }

  Source& source_at(Origin origin) {
    if (const auto known = sources_.find(origin); known != sources_.end()) return known->second;
    const BlockId block = counted_.graph.order()[origin.rank];
    BranchKinds::Blame blame{&kind::unknown, counted_.graph[block].first};
    if (origin.kind == Origin::Kind::callers) blame.kind = &kind::partial_warp;
    if (origin.kind == Origin::Kind::divergence) blame = kinds_.blame_for(block);
    return sources_[origin] = {cause_at(blame.kind, blame.instruction), blame.instruction};
  }

  std::uint32_t cause_at(const CauseKind* kind, std::uint32_t instruction) {
    const std::int32_t location = code_.location[instruction];
    const auto [known, is_new] =
        by_place_.try_emplace({kind, location, location == no_location ? instruction : 0}, out_.causes.size());
    if (is_new) out_.causes.push_back({.kind = kind, .instruction = instruction, .exact = kind != &kind::unknown});
    return known->second;
  }

  void contest(std::uint32_t id, double slots) {
    cause(id).contested = (std::exchange(cause(id).exact, false) ? 0 : cause(id).contested) + slots;
  }

  Cause& cause(std::uint32_t id) { return out_.causes[id]; }

  const KernelCounts& counts_;
  const Code& code_;
  CountedGraph counted_;
  IdleFlow flow_;
  Origins origins_;
  WarpClasses classes_;
  BranchKinds kinds_;
  Diagnosis& out_;
  std::map<Origin, Source> sources_;
  std::map<std::uint32_t, Source> worst_places_;  // by cause
  std::map<std::tuple<const CauseKind*, std::int32_t, std::uint32_t>, std::uint32_t> by_place_;
  std::array<std::optional<std::uint32_t>, Instruction::predicates> last_writers_;
};

}  // namespace

Diagnosis trace_idle_threads(const KernelCounts& counts) {
  Diagnosis diagnosis;
  Ledger(counts, diagnosis).write();

  const std::vector<Cause> unsorted = std::exchange(diagnosis.causes, {});
  std::vector<std::uint32_t> order(unsorted.size());
  std::ranges::iota(order, 0U);
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t id) { return unsorted[id].lost; });
  std::vector<std::uint32_t> new_ids(order.size());
  for (const std::uint32_t id : order) {
    new_ids[id] = diagnosis.causes.size();
    if (unsorted[id].lost > 0) diagnosis.causes.push_back(unsorted[id]);
  }
  for (Charge& charge : diagnosis.charges) charge.cause = new_ids[charge.cause];
  return diagnosis;
}

}  // namespace lanescope::threads
