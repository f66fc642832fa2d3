#include "core/causes/memory.hpp"

#include <fmt/format.h>

#include "core/analysis/descriptions.hpp"
#include "core/binary/instruction.hpp"
#include "core/causes/words.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

std::array<Cause, 3> memory_causes_in(const Counts& counts, std::uint32_t instruction = 0) {
  const auto cause = [&](CauseKind kind, const Excess& excess) {
    return Cause{kind, instruction, excess.extra, counts.weighted(excess.extra), excess.ideal};
  };
  return {cause(CauseKind::bank_conflict, counts.bank_conflicts()),
          cause(CauseKind::scattered_access, counts.scattering()),
          cause(CauseKind::local_memory, {0, counts.was_measured(Topic::global) ? counts.local_sectors() : 0})};
}

std::string verdict_on(const Cause& cause) {
  if (cause.kind == CauseKind::bank_conflict) return describe_ways({cause.ideal, cause.lost}) + " bank conflict";
  if (cause.kind == CauseKind::local_memory) return "goes through local memory";
  return fmt::format("uses {} of the bytes it fetches", describe_use({cause.ideal, cause.lost}));
}

std::string amounts_of(const Cause& cause) {
  const std::string taken = counted(cause.ideal + cause.lost, unit_of(cause.topic()));
  return cause.ideal == 0 ? taken : fmt::format("{} where {} would do", taken, grouped(cause.ideal));
}

std::string_view kind_of_access(std::string_view sass) {
  const std::string_view opcode = Instruction(sass).opcode();
  if (opcode.starts_with("LD")) return "Loads";
  if (opcode.starts_with("ST")) return "Stores";
  return opcode.starts_with("ATOM") || opcode.starts_with("RED") ? "Atomics" : "Accesses";
}

std::vector<std::string> tell_accesses(const KernelCounts& counts, Topic topic,
                                       std::span<const std::uint32_t> instructions) {
  std::map<std::string_view, std::vector<std::uint32_t>> by_access;
  for (const std::uint32_t i : instructions) {
    if (counts.of(i).whole(topic) > 0) by_access[kind_of_access(counts.kernel().code.sass[i])].push_back(i);
  }
  std::vector<std::string> sentences;
  for (const auto& [access, of_kind] : by_access) {
    const Counts own = counts.of(of_kind);
    if (own.lost(topic) == 0)
      sentences.push_back(
          fmt::format("{} take {}, the fewest that would do.", access, counted(own.whole(topic), unit_of(topic))));
    for (const Cause& cause : memory_causes_in(own)) {
      if (cause.topic() != topic || cause.lost == 0) continue;
      sentences.push_back(fmt::format("{} take {}{}.", access, amounts_of(cause),
                                      cause.kind == CauseKind::local_memory ? " of local memory" : ""));
    }
  }
  return sentences;
}

}  // namespace

std::vector<Cause> memory_causes(const KernelCounts& counts) {
  if (counts.total().lost(Topic::shared) == 0 && counts.total().lost(Topic::global) == 0) return {};
  std::vector<Cause> each;
  for (std::uint32_t i = 0; i < counts.kernel().code.size(); ++i) {
    std::ranges::copy_if(memory_causes_in(counts.of(i), i), std::back_inserter(each),
                         [](const Cause& cause) { return cause.lost > 0; });
  }
  std::ranges::stable_sort(each, std::greater(), &Cause::lost);
  return summed_by(each, [&](const Cause& cause) { return counts.kernel().code.location[cause.instruction]; });
}

std::string describe_traffic(const Counts& counts, Topic topic) {
  if (!counts.was_measured(topic)) return fmt::format("{}s not measured", unit_of(topic));
  if (counts.whole(topic) == 0) return fmt::format("no {}s", unit_of(topic));
  return fmt::format(
      "{}, {}", counted(counts.whole(topic), unit_of(topic)),
      counts.lost(topic) == 0 ? "the fewest that would do" : grouped(counts.lost(topic)) + " of them avoidable");
}

std::string describe_memory_cause(const Cause& cause) { return verdict_on(cause) + ": " + amounts_of(cause); }

Explanation explain_memory(const KernelCounts& counts, Topic topic, std::span<const std::uint32_t> instructions) {
  const Counts own = counts.of(instructions);
  const bool is_shared = topic == Topic::shared;
  if (!own.was_measured(topic)) return {"Not measured", "This GPU or this import has no such counts."};
  if (own.whole(topic) == 0)
    return {is_shared ? "No access to shared memory here" : "No access to global or local memory here"};

  const std::string accesses = fmt::format("{}", fmt::join(tell_accesses(counts, topic, instructions), " "));
  if (own.lost(topic) == 0) return {is_shared ? "No bank conflict" : "Coalesced: no sector is wasted", accesses};
  const Cause worst = std::ranges::max(memory_causes_in(own), {},
                                       [&](const Cause& cause) { return cause.topic() == topic ? cause.lost : 0; });
  return {capitalised(verdict_on(worst)),
          fmt::format("{} {} A fix saves at most {} of the kernel's {}s.\n{}", words_for(worst.kind).happens, accesses,
                      percent(Counts::ratio(own.lost(topic), counts.total().whole(topic))), unit_of(topic),
                      remedy_for(worst))};
}

}  // namespace lanescope
