#include <fmt/format.h>

#include <cmath>
#include <set>

#include "common/symbol_names.hpp"
#include "core/analysis/descriptions.hpp"
#include "core/analysis/notices.hpp"
#include "core/causes/explanation.hpp"
#include "core/findings/finding_words.hpp"
#include "core/profile/source_text.hpp"
#include "core/report/report.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t findings_in_summary = 3;
constexpr std::size_t findings_in_report = 10;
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

std::string_view code_on(const std::optional<Place>& place, const std::vector<SourceText>& texts) {
  constexpr std::size_t max_length = 160;
  return place ? trimmed(texts[place->file].line(place->line).value_or("")).substr(0, max_length) : "";
}

std::string notice_lines(const ReportRequest& request) {
  const Profile& profile = request.profile();
  std::vector<std::string> notices = notices_about(profile, request.survey.kernels());
  std::set<std::uint32_t> files;
  for (const std::size_t kernel : request.survey.kernels()) {
    for (const std::uint32_t file : files_of(profile.kernels[kernel], profile)) {
      const SourceFile& source = profile.sources[file];
      if (!files.insert(file).second || is_library_header(source.path)) continue;
      if (std::optional<std::string> notice = notice_about(source)) notices.push_back(std::move(*notice));
    }
  }
  std::string text;
  for (const std::string& notice : notices) text += fmt::format("Note: {}\n", printable(notice));
  return text;
}

// A library's kernel has thousands.
std::vector<std::uint32_t> worst_instructions(const KernelCounts& counts) {
  std::vector<std::uint32_t> worst = all_instructions(counts.kernel());
  const auto end = worst.begin() + static_cast<std::ptrdiff_t>(std::min(worst.size(), rows_in_short_list));
  std::ranges::partial_sort(worst, end, {}, [&](std::uint32_t i) { return std::pair(~counts.of(i).lost(), i); });
  worst.erase(end, worst.end());
  return worst;
}

std::string finding_lines(const ReportRequest& request, const std::vector<SourceText>& texts, bool is_summary) {
  const Profile& profile = request.profile();
  std::vector<Finding> findings = request.survey.findings();
  if (findings.empty()) return describe_no_findings(request.survey) + '\n';
  if (is_summary)
    std::erase_if(findings, [](auto& each) { return each.importance() == Finding::Importance::negligible; });
  const std::size_t shown = std::min(findings.size(), is_summary ? findings_in_summary : findings_in_report);

  std::string text = "Findings, by their share of all lost thread slots:\n";
  for (const Finding& finding : std::span(findings).first(shown)) {
    const Kernel& kernel = profile.kernels[finding.kernel];
    const std::uint32_t i = finding.cause.instruction;
    const std::optional<Place> place = own_place_of(kernel.code, i, profile);
    const std::string_view code = place ? code_on(place, texts) : kernel.code.sass[i];
    const FindingWords words = words_for(finding, profile);
    text += printable(fmt::format("{:>5}  {}: {} in {}", percent(finding.share_of_lost),
                                  words_for(finding.cause.kind).title, describe_chain(profile, kernel, i),
                                  short_name(kernel.symbol))) +
            '\n';
    if (finding.importance() == Finding::Importance::negligible) {
      text.insert(text.size() - 1, " (negligible in this run)");
      continue;
    }
    if (!code.empty()) text += fmt::format("         {}\n", printable(code));
    text += fmt::format("       {}\n       {}\n       {}\n", words.what, words.how_much, words.remedy);
  }
  if (shown < findings.size()) text += fmt::format("And {}.\n", counted(findings.size() - shown, "smaller one"));
  return text;
}

std::string cause_lines(const Profile& profile, const KernelAnalysis& analysis) {
  const auto& [counts, causes] = analysis;
  const Counts& total = counts.total();
  if (total.lost() == 0 && !total[Metric::predicated_on]) return "  No thread is inactive.\n";
  if (total.lost() == 0 && total.predicated_off() == 0) return "  Nothing is lost.\n";
  if (total.lost() == 0 && counts.kernel().code.sass.front().empty()) return "  No thread is inactive.\n";
  if (total.lost() == 0) return "  Nothing is lost: predicated-off threads only skip jumps, or what no thread needs.\n";

  std::string text = "  Causes, by their share of its thread slots:\n";
  for (const Cause& cause : std::span(causes.all()).first(std::min(causes.all().size(), rows_in_short_list))) {
    if (!is_notable(cause, counts) && &cause != causes.all().data()) break;
    text += printable(fmt::format(
                "  {:>5}  {}: {}{}", percent(total.share_of_slots(cause.slots)), words_for(cause.kind).title,
                cause.kind == CauseKind::partial_warp ? describe_blocks(counts.kernel())
                                                      : describe_chain(profile, counts.kernel(), cause.instruction),
                cause.is_estimate() ? " (estimate)" : "")) +
            '\n';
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
  if (!total.ran()) return text;
  text += fmt::format("  {}\n", describe_efficiency(counts));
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
  return text + cause_lines(request.profile(), analysis) + table.text();
}

}  // namespace

std::string summary(const ReportRequest& request) {
  return notice_lines(request) + finding_lines(request, texts_of(request.profile()), true);
}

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
