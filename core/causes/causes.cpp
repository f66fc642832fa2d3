#include "core/causes/causes.hpp"

#include <cmath>
#include <numeric>

#include "core/causes/origins.hpp"
#include "core/causes/split_kinds.hpp"

namespace lanescope {

// Goes through the instructions in order, and writes down their charges.
class Causes::Ledger {
 public:
  Ledger(const KernelCounts& counts, Causes& out)
      : counts_(counts),
        code_(counts.kernel().code),
        counted_(counts.kernel()),
        flow_(counted_),
        origins_(counted_, flow_),
        kinds_(code_, counted_),
        out_(out) {}

  void write() {
    for (BlockId block = 0; block < counted_.graph.size(); ++block) {
      const std::vector<Charge> inactive = inactive_charges(block);
      for (std::uint32_t i = counted_.graph[block].first; i <= counted_.graph[block].last; ++i) {
        out_.first_charge_.push_back(out_.charges_.size());
        if (counted_.ran(block)) charge_instruction(i, inactive);
      }
    }
    out_.first_charge_.push_back(out_.charges_.size());
    for (const Origin& dropped : flow_.dropped()) {
      for (const Mix::Part& part : origins_.resolve({{{dropped, 1}}}).parts)
        cause(source_at(part.origin).cause).exact = false;
    }
    // Of a loop's guard and its test, say, the one that idles more stands for the cause.
    std::vector<double> most(out_.causes_.size());
    for (const auto& [origin, source] : sources_) {
      if (source.slots <= most[source.cause]) continue;
      most[source.cause] = source.slots;
      cause(source.cause).instruction = source.instruction;
    }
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
    Mix shares = origins_.resolve(flow_.at(block));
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
      if (by_cause.size() > 1 || shares.is_incomplete) cause(id).exact = false;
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
      out_.charges_.push_back(added);
      cause(added.cause).lost += added.slots;
      cause(added.cause).weighted_lost +=
          static_cast<double>(added.slots) * Counts::ratio(counts.weighted_lost(), counts.lost());
    };
    std::ranges::for_each(inactive, charge);
    if (const std::uint64_t blue = counts.lost() - counts.inactive(); blue > 0) {
      const std::optional<std::uint32_t> condition = condition_of(i, instruction);
      const std::uint32_t id = cause_at(CauseKind::predication, condition.value_or(i));
      cause(id).exact = cause(id).exact && condition;
      cause(id).leaves_no_thread = (cause(id).leaves_no_thread || cause(id).lost == 0) && counts.working() == 0;
      charge({id, blue});
    }
    if (code_.sass[i].find('P') == std::string::npos) return;
    for (int predicate = 0; predicate < Instruction::predicates; ++predicate) {
      if (instruction.writes_predicate(predicate)) last_writers_[predicate] = i;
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
    SplitKinds::Blame blame{CauseKind::unknown, counted_.graph[block].first};
    if (origin.kind == Origin::Kind::callers) blame.kind = CauseKind::partial_warp;
    if (origin.kind == Origin::Kind::split) blame = kinds_.blame_for(block);
    return sources_[origin] = {cause_at(blame.kind, blame.instruction), blame.instruction};
  }

  std::uint32_t cause_at(CauseKind kind, std::uint32_t instruction) {
    const std::int32_t location = code_.location[instruction];
    const auto [known, is_new] =
        by_place_.try_emplace({kind, location, location == no_location ? instruction : 0}, out_.causes_.size());
    if (is_new) out_.causes_.push_back({.kind = kind, .instruction = instruction, .exact = kind != CauseKind::unknown});
    return known->second;
  }

  Cause& cause(std::uint32_t id) { return out_.causes_[id]; }

  const KernelCounts& counts_;
  const Code& code_;
  CountedGraph counted_;
  IdleFlow flow_;
  Origins origins_;
  SplitKinds kinds_;
  Causes& out_;
  std::map<Origin, Source> sources_;
  std::map<std::tuple<CauseKind, std::int32_t, std::uint32_t>, std::uint32_t> by_place_;
  std::array<std::optional<std::uint32_t>, Instruction::predicates> last_writers_;
};

Causes::Causes(const KernelCounts& counts) {
  Ledger(counts, *this).write();

  std::vector<std::uint32_t> order(causes_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t id) { return causes_[id].lost; });
  std::vector<Cause> sorted;
  std::vector<std::uint32_t> new_ids(order.size());
  for (const std::uint32_t id : order) {
    new_ids[id] = sorted.size();
    if (causes_[id].lost > 0) sorted.push_back(causes_[id]);
  }
  causes_ = std::move(sorted);
  for (Charge& charge : charges_) charge.cause = new_ids[charge.cause];
}

std::vector<Charge> Causes::on(std::span<const std::uint32_t> instructions) const {
  std::map<std::uint32_t, std::uint64_t> sums;
  for (const std::uint32_t i : instructions) {
    for (const Charge& charge : on(i)) sums[charge.cause] += charge.slots;
  }
  std::vector<Charge> charges;
  charges.reserve(sums.size());
  for (const auto& [cause, slots] : sums) charges.push_back({cause, slots});
  std::ranges::stable_sort(charges, std::greater(), &Charge::slots);
  return charges;
}

}  // namespace lanescope
