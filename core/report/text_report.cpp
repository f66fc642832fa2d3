#include <fmt/format.h>

#include <cmath>

#include "common/symbol_names.hpp"
#include "core/analysis/descriptions.hpp"
#include "core/causes/memory.hpp"
#include "core/causes/words.hpp"
#include "core/launch/launch_words.hpp"
#include "core/profile/source_text.hpp"
#include "core/report/text_findings.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t rows_in_short_list = 5;
constexpr std::size_t max_aligned_width = 48;
constexpr std::string_view text_legend = "█ working  ▒ predicated off  ░ inactive";

std::string text_bar(const Counts& counts) {
  constexpr long cells = 16;
  const long working = std::lround(cells * counts.warp_nonpred_execution_efficiency());
  const long active = std::lround(cells * counts.warp_execution_efficiency());
  return fmt::format("{:█<{}}{:▒<{}}{:░<{}}", "", working, "", active - working, "", cells - active);
}

class Table {
 public:
  Table() { add("share", "threads of a warp", "work", "splits", "", ""); }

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
      std::string line = fmt::format("{}  {:<{}}  {}", row.numbers, row.where, width, row.code);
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

  void add(std::string_view share, std::string_view bar, std::string_view working, std::string_view splits,
           std::string_view where, std::string_view code) {
    rows_.push_back(
        {fmt::format("  {:>5}  {:<17} {:>5} {:>6}", share, bar, working, splits), printable(where), printable(code)});
  }

  std::vector<Row> rows_;
};

// A library's kernel has thousands.
std::vector<std::uint32_t> worst_instructions(const KernelCounts& counts) {
  std::vector<std::uint32_t> worst = all_instructions(counts.kernel());
  const auto end = worst.begin() + static_cast<std::ptrdiff_t>(std::min(worst.size(), rows_in_short_list));
  std::ranges::partial_sort(worst, end, {}, [&](std::uint32_t i) { return std::pair(~counts.of(i).lost(), i); });
  worst.erase(end, worst.end());
  return worst;
}

std::string cause_lines(const Profile& profile, const KernelAnalysis& analysis) {
  const KernelCounts& counts = analysis.counts;
  const Causes& causes = analysis.idle;
  const Counts& total = counts.total();
  if (total.lost() == 0 && !total[Metric::predicated_on]) return "  No thread is inactive.\n";
  if (total.lost() == 0 && total.predicated_off() == 0) return "  Nothing is lost.\n";
  if (total.lost() == 0 && counts.kernel().code.sass.front().empty()) return "  No thread is inactive.\n";
  if (total.lost() == 0) return "  Nothing is lost: predicated-off threads only skip jumps, or what no thread needs.\n";

  std::string text = "  Causes, by their share of its thread slots:\n";
  for (const Cause& cause : std::span(causes.all()).first(std::min(causes.all().size(), rows_in_short_list))) {
    if (!cause.is_notable_in(total) && &cause != causes.all().data()) break;
    text += printable(fmt::format(
                "  {:>5}  {}: {}{}", percent(total.share_of_slots(cause.lost)), words_for(cause.kind).title,
                cause.kind == CauseKind::partial_warp ? describe_blocks(counts.kernel())
                                                      : describe_chain(profile, counts.kernel(), cause.instruction),
                cause.is_estimate() ? " (estimate)" : "")) +
            '\n';
  }
  return text;
}

std::string memory_lines(const Profile& profile, const KernelAnalysis& analysis, Topic topic) {
  const Counts& total = analysis.counts.total();
  const char* name = topic == Topic::shared ? "Shared memory" : "Global and local memory";
  if (total.was_measured(topic) && total.whole(topic) == 0) return {};
  std::string text = fmt::format("  {}: {}\n", name, describe_traffic(total, topic));
  const std::vector<Cause>& causes = analysis.causes_in(topic);
  for (const Cause& cause : std::span(causes).first(std::min(causes.size(), rows_in_short_list))) {
    text += printable(fmt::format("  {:>5}  {}: {}", percent(cause.share_of(total)),
                                  describe_chain(profile, analysis.counts.kernel(), cause.instruction),
                                  describe_memory_cause(cause))) +
            '\n';
  }
  return text;
}

std::string budget_lines(const KernelCounts& counts) {
  std::string text = fmt::format("  {}:\n", budget_title);
  for (const BudgetRow& row : budget_rows(counts)) {
    text += fmt::format("    {:<38} {:>15} {:>7}\n", std::string(2 * row.depth, ' ') + row.label,
                        row.count.value_or("not measured"), row.count ? percent(row.share, 1) : "");
  }
  return text + fmt::format("    {}\n", fmt::join(budget_remarks(counts), "\n    "));
}

std::string occupancy_lines(const Profile& profile, const Kernel& kernel) {
  std::string text;
  for (const ShapeCounts& counts : kernel.shapes) {
    const std::optional<Residency> residency = residency_of(counts.shape, profile.devices[kernel.device]);
    if (!residency) continue;
    text += fmt::format("  In blocks of {}: {}\n    {}\n", describe_size(*counts.shape.block),
                        describe_occupancy(*residency),
                        fmt::join(occupancy_remarks(*residency, kernel.resources), "\n    "));
  }
  return text;
}

std::string kernel_section(const ReportRequest& request, const KernelAnalysis& analysis,
                           const std::vector<SourceText>& texts) {
  const KernelCounts& counts = analysis.counts;
  const Kernel& kernel = counts.kernel();
  const Counts& total = counts.total();
  std::string text =
      fmt::format("\n{}\n  {}, {}, {}\n", printable(demangled(kernel.symbol)), describe_launches(kernel),
                  describe_blocks(kernel), printable(describe_device(request.profile().devices[kernel.device])));
  if (!total.ran()) return text + occupancy_lines(request.profile(), kernel);
  text += fmt::format("  {}\n", describe_efficiency(counts));
  if (const std::string spread = describe_spread(counts); !spread.empty())
    text += fmt::format("  {}\n", printable(spread));
  for (std::size_t i = 0; i < kernel.shapes.size() && kernel.shapes.size() > 1; ++i) {
    const Counts own = counts.of_shape(i);
    text += fmt::format("    {}{}\n", describe_shape(kernel.shapes[i].shape),
                        own.ran() ? ": " + describe_efficiency(own) : "");
  }

  Table table;
  if (request.with_sass || kernel.code.locations.empty()) {
    for (const std::uint32_t i : request.with_sass ? all_instructions(kernel) : worst_instructions(counts)) {
      table.add(counts, std::span(&i, 1), fmt::format("{:04x}", kernel.code.offsets[i]), kernel.code.sass[i]);
    }
  } else {
    for (const Line& line : lines_of(counts, request.profile(), request.inlining.value_or(Inlining::own))) {
      table.add(counts, line.instructions, describe(line.place, request.profile()), code_on(line.place, texts));
    }
  }
  return text + cause_lines(request.profile(), analysis) + table.text() +
         memory_lines(request.profile(), analysis, Topic::shared) +
         memory_lines(request.profile(), analysis, Topic::global) + budget_lines(counts) +
         occupancy_lines(request.profile(), kernel);
}

}  // namespace

std::string text_report(const ReportRequest& request) {
  const Profile& profile = request.profile();
  const std::vector<SourceText> texts = texts_of(profile);
  std::vector<std::string> sections(request.survey.kernels().size());
  for_each_index(sections.size(), [&](std::size_t i) {
    sections[i] = kernel_section(request, request.survey.of(request.survey.kernels()[i]), texts);
  });
  return fmt::format("{}\n\n{}{}\nKernels ({}):\n{}", printable(describe_run(profile.run)), notice_lines(request),
                     finding_lines(request, texts, false), text_legend, fmt::join(sections, ""));
}

}  // namespace lanescope
