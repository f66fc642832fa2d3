#include "core/topics/threads/threads_report.hpp"

#include <cmath>
#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/diagnosis/json_places.hpp"
#include "core/model/stored_fields.hpp"
#include "core/sass/instruction.hpp"
#include "core/support/text.hpp"
#include "core/topics/threads/explanation.hpp"
#include "core/topics/threads/topic.hpp"

namespace lanescope::threads {
namespace {

constexpr std::size_t max_aligned_width = 48;

std::string text_bar(const Counts& counts) {
  constexpr long cells = 16;
  const long working = std::lround(cells * counts.warp_nonpred_execution_efficiency());
  const long active = std::lround(cells * counts.warp_execution_efficiency());
  std::string bar;
  for (long cell = 0; cell < cells; ++cell) bar += cell < working ? "█" : cell < active ? "▒" : "░";
  return bar;
}

class Table {
 public:
  Table() { add("share", "threads of a warp", "work", "diverges", "", ""); }

  void add(const KernelCounts& kernel, std::span<const std::uint32_t> instructions, std::string_view where,
           std::string_view code) {
    const Counts counts = kernel.of(instructions);
    if (!counts.ran()) return;
    const Branching branching = branching_of(kernel, instructions);
    add(percent(counts.share_of(kernel.total())), text_bar(counts),
        describe_threads(counts.threads_per_warp(counts.working())),
        branching.executions > 0 ? percent(branching.divergence_rate()) : "", where, code);
  }

  [[nodiscard]] std::string text() const {
    std::size_t width = 0;
    for (const Row& row : rows_) width = std::max(width, std::min(row.where.size(), max_aligned_width));
    std::string text;
    for (const Row& row : rows_) {
      std::string line = std::format("{}  {:<{}}  {}", row.numbers, row.where, width, row.code);
      text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
  }

 private:
  struct Row {
    std::string numbers;
    std::string where;
    std::string code;
  };

  void add(std::string_view share, std::string_view bar, std::string_view working, std::string_view diverges,
           std::string_view where, std::string_view code) {
    rows_.push_back(
        {std::format("  {:>5}  {:<17} {:>5} {:>8}", share, bar, working, diverges), printable(where), printable(code)});
  }

  std::vector<Row> rows_;
};

// A library's kernel has thousands.
std::vector<std::uint32_t> worst_instructions(const KernelCounts& counts) {
  std::vector<std::uint32_t> worst = all_instructions(counts.kernel());
  const auto end = worst.begin() + static_cast<std::ptrdiff_t>(std::min(worst.size(), Topic::rows_in_short_list));
  std::ranges::partial_sort(worst, end, {}, [&](std::uint32_t i) { return std::pair(~counts.of(i).lost(), i); });
  worst.erase(end, worst.end());
  return worst;
}

std::string cause_lines(const DiagnosedKernel& subject) {
  const KernelCounts& counts = subject.counts;
  const std::vector<Cause>& causes = subject.diagnosis.causes;
  const Counts& total = counts.total();
  if (total.lost() == 0 && !total[Metric::predicated_on]) return "  No thread is inactive.\n";
  if (total.lost() == 0 && total.predicated_off() == 0) return "  Nothing is lost.\n";
  if (total.lost() == 0 && !counts.kernel().code.has_sass()) return "  No thread is inactive.\n";
  if (total.lost() == 0)
    return "  Nothing is lost: threads are predicated off only on branches, or on instructions that no thread needs.\n";

  std::string text = "  Causes, by their share of its thread slots:\n";
  for (const Cause& cause : causes | std::views::take(Topic::rows_in_short_list)) {
    if (!topic().is_notable(cause.lost, total) && &cause != causes.data()) break;
    text += printable(std::format("  {:>5}  {}: {}{}", percent(total.share_of_slots(cause.lost)), cause.title(),
                                  cause.is(kind::partial_warp)
                                      ? describe_blocks(counts.kernel())
                                      : describe_chain(subject.profile, counts.kernel(), cause.instruction),
                                  cause.is_by_design()  ? " (by design)"
                                  : cause.is_estimate() ? " (estimate)"
                                                        : "")) +
            '\n';
  }
  return text;
}

void add_causes(Json& out, const DiagnosedKernel& subject) {
  const KernelCounts& counts = subject.counts;
  Json inactive = Json::array();
  Json predicated = Json::array();
  for (const Cause& cause : subject.diagnosis.causes) {
    const bool is_predication = cause.is(kind::predication);
    Json entry = is_predication ? Json{{"predicated_off", cause.lost}, {"traced", cause.exact}}
                                : Json{{"kind", cause.kind->name}, {"inactive", cause.lost}, {"exact", cause.exact}};
    if (!is_predication) {
      entry["pattern"] = Json(name_of(cause.pattern));
      entry["lanes"] = Json(where_it_idles_most(cause, counts.kernel()).and_then(&Distribution::lanes));
    }
    entry["form"] = Json(cause.form_name());
    entry["by_design"] = cause.is_by_design();
    entry.update(chain_json(counts.kernel().code, cause.instruction, subject.profile));
    (is_predication ? predicated : inactive).push_back(std::move(entry));
  }
  out["causes"] = std::move(inactive);
  out["predication"] = counts.total()[Metric::predicated_on] ? std::move(predicated) : Json();
}

void add_branches(Json& out, const KernelCounts& counts, const Profile& profile) {
  const Code& code = counts.kernel().code;
  Json branches = Json::array();
  Branching all;
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    const Branching own = branching_of(counts, std::span(&i, 1));
    all = {all.executions + own.executions, all.divergent + own.divergent};
    if (own.executions == 0 || (own.divergent == 0 && !Instruction(code.sass[i]).is_conditional())) continue;
    branches.emplace_back(chain_json(code, i, profile))
        .update(
            {{"executions", own.executions}, {"divergent", own.divergent}, {"divergence_rate", own.divergence_rate()}});
  }
  out["branch_efficiency"] = all.executions > 0 ? Json(all.efficiency()) : Json();
  out["branches"] = counts.total()[Metric::divergent_branches] ? std::move(branches) : Json();
}

}  // namespace

std::string kernel_text(const DiagnosedKernel& subject, const TextOptions& options) {
  const KernelCounts& counts = subject.counts;
  const Kernel& kernel = subject.kernel();
  Table table;
  if (options.with_ptx) {
    const Ptx& ptx = kernel.code.ptx;
    if (ptx.lines.empty())
      return cause_lines(subject) + "  Its PTX is not known. Build it with -lineinfo, and record it again.\n";
    for (std::size_t line = 0; const std::vector<std::uint32_t>& instructions : ptx.instructions_by_line()) {
      table.add(counts, instructions, std::to_string(line + 1), ptx.lines[line]);
      ++line;
    }
  } else if (options.with_sass || kernel.code.locations.empty()) {
    for (const std::uint32_t i : options.with_sass ? all_instructions(kernel) : worst_instructions(counts)) {
      table.add(counts, std::span(&i, 1), std::format("{:04x}", kernel.code.offsets[i]), kernel.code.sass[i]);
    }
  } else {
    for (const Line& line : lines_of(counts, subject.profile, options.inlining)) {
      table.add(counts, line.instructions, describe(line.place, subject.profile), code_on(line.place, options.texts));
    }
  }
  return cause_lines(subject) + table.text();
}

void add_kernel_fields(Json& out, const DiagnosedKernel& subject) {
  const Kernel& kernel = subject.kernel();
  const Counts& total = subject.total();
  out["warp_execution_efficiency"] = total.ran() ? Json(total.warp_execution_efficiency()) : Json();
  out["warp_nonpred_execution_efficiency"] =
      total.ran() && total[Metric::predicated_on] ? Json(total.warp_nonpred_execution_efficiency()) : Json();
  out["estimated_lost"] = kernel.is_sampled() ? Json(total.weighted_lost()) : Json();
  add_causes(out, subject);
  add_branches(out, subject.counts, subject.profile);
  out["spread"] = kernel.spread.processes > 1 ? Json(kernel.spread) : Json();
}

}  // namespace lanescope::threads
