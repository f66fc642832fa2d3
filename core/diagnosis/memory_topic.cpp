#include "core/diagnosis/memory_topic.hpp"

#include <format>
#include <ranges>

#include "core/json/writer.hpp"
#include "core/sass/instruction.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

std::string_view kind_of_access(std::string_view sass) {
  const std::string_view opcode = Instruction(sass).opcode();
  if (opcode.starts_with("LD")) return "Loads";
  if (opcode.starts_with("ST")) return "Stores";
  return opcode.starts_with("ATOM") || opcode.starts_with("RED") ? "Atomics" : "Accesses";
}

}  // namespace

Diagnosis MemoryTopic::diagnose(const KernelCounts& counts, const Device& /*device*/) const {
  if (lost(counts.total()) == 0) return {};
  const Code& code = counts.kernel().code;
  std::vector<Cause> each;
  for (std::uint32_t i = 0; i < code.size(); ++i)
    std::ranges::copy(causes_in(counts.of(i), i), std::back_inserter(each));
  std::ranges::stable_sort(each, std::greater(), &Cause::lost);
  find_forms(each, counts);
  // A line takes the form that loses most. Accesses without a line are summed too, as an unrolled loop has hundreds.
  const auto line_of = [&](const Cause& cause) { return code.location[cause.instruction]; };
  return {
      summed_by(summed_by(each, [&](const Cause& cause) { return std::pair(line_of(cause), cause.form); }), line_of)};
}

std::string MemoryTopic::what_happens(const Cause& cause, const DiagnosedKernel& /*subject*/) const {
  return std::format("{}: {}. {}", capitalised(verdict_on(cause)), amounts_of(cause), cause.happens());
}

// "4,224 wavefronts, 3,968 of them avoidable"
std::string MemoryTopic::summary(const KernelCounts& counts) const {
  const Counts& total = counts.total();
  if (!was_measured(total)) return std::format("{}s not measured", unit);
  if (whole(total) == 0) return std::format("no {}s", unit);
  return std::format("{}, {}{}", describe_whole(total),
                     lost(total) == 0 ? "the fewest that would do" : grouped(lost(total)) + " of them avoidable",
                     total.unsampled_threads() > 0 ? std::format(" ({})", describe_sample(total)) : "");
}

Explanation MemoryTopic::explain(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions,
                                 const std::vector<std::string>& /*hints*/) const {
  const Counts own = subject.counts.of(instructions);
  if (!was_measured(own)) {
    return {"Not measured", own.unsampled_threads() > 0
                                ? "This ran so seldom that the sample of the kernel's accesses has none of it."
                                : "This GPU or this import has no such counts."};
  }
  if (whole(own) == 0) return {headlines_.no_access};
  const std::string accesses = describe_accesses(subject.counts, instructions);
  if (lost(own) == 0) return {headlines_.no_loss, accesses};
  Cause worst = std::ranges::max(causes_in(own), {}, &Cause::lost);
  const auto known = std::ranges::find_if(subject.diagnosis.causes, [&](const Cause& cause) {
    return cause.kind == worst.kind && std::ranges::binary_search(instructions, cause.instruction);
  });
  if (known != subject.diagnosis.causes.end()) worst.form = known->form;
  return {capitalised(verdict_on(worst)), worst.happens(),
          std::format("{} A fix saves at most {} of the kernel's {}s.", accesses,
                      percent(share(lost(own), subject.total())), unit),
          std::string(remedy_for(worst))};
}

std::string MemoryTopic::report_text(const DiagnosedKernel& subject, const TextOptions& /*options*/) const {
  const Counts& total = subject.total();
  if (!total.ran() || (was_measured(total) && whole(total) == 0)) return {};
  std::string text = std::format("  {}: {}\n", findings_title, summary(subject.counts));
  for (const Cause& cause : subject.diagnosis.causes | std::views::take(rows_in_short_list)) {
    text += printable(std::format("  {:>5}  {}: {}: {}", percent(share(cause.lost, total)),
                                  describe_chain(subject.profile, subject.kernel(), cause.instruction),
                                  verdict_on(cause), amounts_of(cause))) +
            '\n';
  }
  return text;
}

void MemoryTopic::add_to_counts(Json& out, const Counts& counts) const {
  out[std::string(measures.front().name)] =
      was_measured(counts) ? Json(excess_in(counts, *kinds.front()).extra) : Json();
}

void MemoryTopic::add_to_finding(Json& out, const Finding& finding) const { out["ideal"] = finding.cause.ideal; }

std::uint64_t MemoryTopic::sum_lost(const Counts& counts) const {
  std::uint64_t sum = 0;
  for (const CauseKind* kind : kinds) sum += excess_in(counts, *kind).extra;
  return sum;
}

std::vector<Cause> MemoryTopic::causes_in(const Counts& counts, std::uint32_t instruction) const {
  std::vector<Cause> causes;
  for (const CauseKind* kind : kinds) {
    const auto [ideal, extra] = excess_in(counts, *kind);
    if (extra > 0)
      causes.push_back(
          {kind, instruction, extra, counts.weighted(extra), ideal, counts.sampling_error(needs.front()) == 0});
  }
  return causes;
}

std::string MemoryTopic::describe_sample(const Counts& counts) const {
  const std::uint64_t error = counts.sampling_error(needs.front());
  return error == 0 ? "from a sample of the accesses, which were all alike"
                    : "estimated from a sample of the accesses, to about " +
                          percent(std::clamp(share(error, counts), 0.01, 1.0));
}

// "4,096 wavefronts where 128 would do"
std::string MemoryTopic::amounts_of(const Cause& cause) const {
  const std::string taken = counted(cause.ideal + cause.lost, unit);
  return cause.ideal == 0 ? taken : std::format("{} where {} would do", taken, grouped(cause.ideal));
}

std::string MemoryTopic::describe_accesses(const KernelCounts& counts,
                                           std::span<const std::uint32_t> instructions) const {
  std::map<std::string_view, std::vector<std::uint32_t>> by_access;
  for (const std::uint32_t i : instructions) {
    if (whole(counts.of(i)) > 0) by_access[kind_of_access(counts.kernel().code.sass[i])].push_back(i);
  }
  std::vector<std::string> sentences;
  for (const auto& [access, of_kind] : by_access) {
    const Counts own = counts.of(of_kind);
    if (lost(own) == 0)
      sentences.push_back(std::format("{} take {}, the fewest that would do.", access, describe_whole(own)));
    for (const Cause& cause : causes_in(own))
      sentences.push_back(std::format("{} take {}{}.", access, amounts_of(cause), cause.kind->effect));
  }
  if (const Counts own = counts.of(instructions); own.unsampled_threads() > 0)
    sentences.push_back(std::format("This is {}.", describe_sample(own)));
  return join(sentences, " ");
}

}  // namespace lanescope
