#include "core/analysis/stalls.hpp"

#include <ranges>

#include "core/sass/data_flow.hpp"

namespace lanescope {
namespace {

// Smaller ones stay on the instruction that waits, so that a huge kernel takes a bounded time.
constexpr std::uint64_t most_stalls_traced = 2000;
constexpr std::uint32_t farthest_guess = 64;

std::pair<Wait, Delay> meaning_of(std::string_view reason) {
  static const std::map<std::string_view, std::pair<Wait, Delay>> meanings{
      {"selected", {Wait::running, Delay::own}},
      {"not_selected", {Wait::running, Delay::queue}},
      {"wait", {Wait::arithmetic, Delay::own}},
      {"math_pipe_throttle", {Wait::arithmetic, Delay::queue}},
      {"dispatch_stall", {Wait::arithmetic, Delay::queue}},
      {"warpgroup_arrive", {Wait::arithmetic, Delay::queue}},
      {"gmma", {Wait::arithmetic, Delay::queue}},
      {"short_scoreboard", {Wait::memory, Delay::near_result}},
      {"mio_throttle", {Wait::memory, Delay::queue}},
      {"imc_miss", {Wait::memory, Delay::own}},
      {"long_scoreboard", {Wait::memory, Delay::far_result}},
      {"drain", {Wait::memory, Delay::far_result}},
      {"lg_throttle", {Wait::memory, Delay::far_queue}},
      {"tex_throttle", {Wait::memory, Delay::far_queue}},
      {"barrier", {Wait::barrier, Delay::other_warps}},
      {"membar", {Wait::barrier, Delay::own}},
      {"sleeping", {Wait::barrier, Delay::own}}};
  const auto known = meanings.find(reason);
  return known != meanings.end() ? known->second : std::pair(Wait::instructions, Delay::own);
}

bool is_slow_arithmetic(const Instruction& instruction) {
  return instruction.is_one_of({"MUFU", "I2F", "F2I", "F2F", "FRND", "POPC", "FLO", "BREV", "DADD", "DMUL", "DFMA",
                                "DSETP", "FCHK", "SHFL", "MATCH", "REDUX", "S2R", "S2UR"});
}

// Whether a wait of this kind can be for it.
bool can_delay(const Instruction& instruction, Delay delay) {
  if (delay == Delay::near_result) {
    return is_slow_arithmetic(instruction) ||
           instruction.is_one_of({"LDS", "LDSM", "STS", "ATOMS", "LDC", "LDCU", "LD", "ST"});
  }
  return instruction.is_one_of(
      {"LDG", "LDL", "LD", "STG", "STL", "ST", "ATOM", "ATOMG", "RED", "REDG", "TEX", "TLD", "TLD4", "SULD", "LDGSTS"});
}

// The hardware waits for a scoreboard, which the SASS text does not show. It is that of a register's last writer, or
// else that of the last such instruction: one that has yet to read its operands, or whose wait was moved up.
std::vector<std::uint32_t> sources_of(const Stall& stall, DataFlow& flow) {
  const auto fits = [&](std::uint32_t i) { return can_delay(Instruction(flow.code().sass[i]), stall.delay); };
  std::set<std::uint32_t> sources;
  for (const RegisterUse& use : flow.operands_of(stall.waiter).uses) {
    if (use.is_written) continue;
    std::ranges::copy_if(flow.writers_of(stall.waiter, use.first).instructions, std::inserter(sources, sources.end()),
                         fits);
  }
  for (std::uint32_t back = 1; sources.empty() && back <= std::min(stall.waiter, farthest_guess); ++back) {
    if (fits(stall.waiter - back)) sources.insert(stall.waiter - back);
  }
  return {sources.begin(), sources.end()};
}

// By how often each of the sources ran.
void share_out(const Stall& stall, const std::vector<std::uint32_t>& sources, const Kernel& kernel,
               std::vector<Stall>& all) {
  const auto weight_of = [&](std::uint32_t source) {
    double executions = 1e-9;
    for (const ShapeCounts& counts : kernel.shapes) {
      const Column& warps = counts.columns[Metric::warp_instructions];
      executions += warps.empty() ? 0 : static_cast<double>(warps[source]);
    }
    return executions;
  };
  double weight_left = std::ranges::fold_left(sources | std::views::transform(weight_of), 0.0, std::plus());
  std::uint64_t left = stall.samples;
  for (const std::uint32_t source : sources) {
    const double share = source == sources.back() ? 1 : weight_of(source) / std::max(weight_left, weight_of(source));
    Stall part = stall;
    part.source = source;
    part.samples = std::min(left, static_cast<std::uint64_t>(static_cast<double>(left) * share));
    left -= part.samples;
    weight_left -= weight_of(source);
    if (part.samples > 0) all.push_back(part);
  }
}

}  // namespace

Stalls::Stalls(const Kernel& kernel) {
  for (const SparseColumn& column : kernel.samples.stalls | std::views::values)
    samples_ = std::ranges::fold_left(column | std::views::values, samples_, std::plus());
  if (samples_ == 0) return;
  const FlowGraph graph(kernel.code, {});
  DataFlow flow(kernel.code, graph);
  for (const auto& [reason, column] : kernel.samples.stalls) {
    const auto [wait, delay] = meaning_of(reason);
    for (const auto& [waiter, samples] : column) {
      const Stall stall{waiter, waiter, reason, wait, delay, samples};
      const bool is_traced = reason.ends_with("scoreboard") && samples >= samples_ / most_stalls_traced;
      const std::vector<std::uint32_t> sources = is_traced ? sources_of(stall, flow) : std::vector<std::uint32_t>();
      sources.empty() ? all_.push_back(stall) : share_out(stall, sources, kernel, all_);
    }
  }
  for (Stall& stall : all_) {
    const bool is_of_either = stall.delay == Delay::near_result || stall.reason == "mio_throttle";
    if (is_of_either && is_slow_arithmetic(Instruction(kernel.code.sass[stall.source]))) stall.wait = Wait::arithmetic;
  }
  std::ranges::stable_sort(all_, {}, &Stall::waiter);
}

std::span<const Stall> Stalls::on(std::uint32_t waiter) const {
  return std::ranges::equal_range(all_, waiter, {}, &Stall::waiter);
}

}  // namespace lanescope
