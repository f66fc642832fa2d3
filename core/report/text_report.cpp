#include <fmt/format.h>

#include <cmath>
#include <set>

#include "common/symbol_names.hpp"
#include "core/analysis/explanation.hpp"
#include "core/analysis/notices.hpp"
#include "core/analysis/worst_lines.hpp"
#include "core/profile/source_text.hpp"
#include "core/report/report.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t worst_lines_shown = 5;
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
  explicit Table(std::string_view share_title) { add(share_title, "threads of a warp", "work", "", ""); }

  void add(double share, const Counts& counts, std::string_view where, std::string_view code) {
    add(percent(share), text_bar(counts), describe_threads(counts.threads_per_warp(counts.working())), where, code);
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

  void add(std::string_view share, std::string_view bar, std::string_view working, std::string_view where,
           std::string_view code) {
    rows_.push_back({fmt::format("  {:>5}  {:<17} {:>5}", share, bar, working), printable(where), printable(code)});
  }

  std::vector<Row> rows_;
};

std::string_view code_on(const Line& line, const std::vector<SourceText>& texts) {
  constexpr std::size_t max_length = 160;
  if (!line.place) return "";
  return trimmed(texts[line.place->file].line(line.place->line).value_or("")).substr(0, max_length);
}

std::string notice_lines(const ReportRequest& request) {
  const Profile& profile = request.profile;
  std::vector<std::string> notices = notices_about(profile, request.kernels);
  std::set<std::uint32_t> files;
  for (const std::size_t kernel : request.kernels) {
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
  const auto end = worst.begin() + static_cast<std::ptrdiff_t>(std::min(worst.size(), worst_lines_shown));
  std::ranges::partial_sort(worst, end, {}, [&](std::uint32_t i) { return std::pair(~counts.of(i).lost(), i); });
  worst.erase(end, worst.end());
  return worst;
}

std::string kernel_section(const ReportRequest& request, const Kernel& kernel, const std::vector<SourceText>& texts) {
  const KernelCounts counts(kernel);
  const Counts& total = counts.total();
  std::string text =
      fmt::format("\n{}\n  {}, {}, {}\n", printable(demangled(kernel.symbol)), describe_launches(kernel),
                  describe_blocks(kernel), printable(describe_device(request.profile.devices[kernel.device])));
  if (!total.ran()) return text;
  text += fmt::format("  {}\n", describe_efficiency(total));
  for (std::size_t i = 0; i < kernel.shapes.size() && kernel.shapes.size() > 1; ++i) {
    const Counts own = counts.of_shape(i);
    text += fmt::format("    {}{}\n", describe_shape(kernel.shapes[i].shape),
                        own.ran() ? ": " + describe_efficiency(own) : "");
  }

  Table table("share");
  if (request.with_sass || kernel.code.locations.empty()) {
    for (const std::uint32_t i : request.with_sass ? all_instructions(kernel) : worst_instructions(counts)) {
      const Counts own = counts.of(i);
      if (own.ran())
        table.add(own.share_of(total), own, fmt::format("{:04x}", kernel.code.offsets[i]), kernel.code.sass[i]);
    }
  } else {
    for (const Line& line : own_lines(counts, request.profile)) {
      if (!line.counts.ran()) continue;
      table.add(line.counts.share_of(total), line.counts, describe(line.place, request.profile), code_on(line, texts));
    }
  }
  return text + table.text();
}

}  // namespace

std::string summary(const ReportRequest& request) {
  const Profile& profile = request.profile;
  std::string notices = notice_lines(request);
  const auto measured = [&](std::size_t kernel) { return profile.kernels[kernel].measured_launches() > 0; };
  if (std::ranges::none_of(request.kernels, measured)) return notices;
  const std::vector<WorstLine> worst = worst_lines(profile, request.kernels, worst_lines_shown);
  const auto lacks_sass = [&](std::size_t kernel) {
    return measured(kernel) && profile.kernels[kernel].code.sass[0].empty();
  };
  if (worst.empty() && std::ranges::any_of(request.kernels, lacks_sass)) {
    return notices + "No thread is inactive. Without SASS, predicated-off threads cannot be judged.\n";
  }
  if (worst.empty()) return notices + "No thread slots are lost in the measured launches.\n";

  const std::vector<SourceText> texts = texts_of(profile);
  Table table("lost");
  for (const WorstLine& entry : worst) {
    const std::string where =
        fmt::format("{} in {}", describe(entry.line.place, profile), short_name(profile.kernels[entry.kernel].symbol));
    table.add(entry.share_of_lost, entry.line.counts, where, code_on(entry.line, texts));
  }
  return fmt::format("{}Worst lines, by their share of all lost thread slots ({}):\n{}", notices, text_legend,
                     table.text());
}

std::string text_report(const ReportRequest& request) {
  const Profile& profile = request.profile;
  std::string text = printable(describe_run(profile.run)) + "\n\n" + summary(request);
  const std::vector<SourceText> texts = texts_of(profile);
  for (const std::size_t kernel : request.kernels) text += kernel_section(request, profile.kernels[kernel], texts);
  return text;
}

}  // namespace lanescope
