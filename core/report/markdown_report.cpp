#include "core/report/markdown_report.hpp"

#include <format>
#include <ranges>

#include "core/analysis/descriptions.hpp"
#include "core/analysis/notices.hpp"
#include "core/compare/comparison_words.hpp"
#include "core/findings/finding_words.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t findings_in_markdown = 10;

// It stays text, in a table too.
std::string escaped(std::string_view text) {
  std::string plain;
  for (const char letter : printable(text)) {
    if (std::string_view("\\`*_[]<>|&#~$@!").contains(letter)) plain += '\\';
    plain += letter;
  }
  return plain;
}

std::string table_row(const std::vector<std::string>& cells) {
  return std::format("| {} |\n", join(cells | std::views::transform(escaped), " | "));
}

std::string finding_section(const Finding& finding, const Survey& survey, const std::vector<SourceText>& texts) {
  const Profile& profile = survey.profile();
  const Kernel& kernel = profile.kernels[finding.kernel];
  const std::uint32_t i = finding.cause.instruction;
  const FindingWords words = words_for(finding, survey);
  const std::string place = finding.topic->bar ? describe_chain(profile, kernel, i) + " in " : "";
  const std::string_view code = finding.topic->bar ? code_on(own_place_of(kernel.code, i, profile), texts) : "";
  return std::format("\n### {}: {}\n\n{}- **Cost:** {}\n- **Why:** {}\n- **Try:** {}\n",
                     escaped(capitalised(describe_title(finding))), escaped(place + short_name(kernel.symbol)),
                     code.empty() ? "" : std::format("    {}\n\n", printable(code)), escaped(words.how_much),
                     escaped(words.what), escaped(words.remedy));
}

std::string kernel_table(const Survey& survey) {
  std::string text =
      "| Kernel | Launches | Warp instructions | Warp execution efficiency | Time |\n|---|---|--:|--:|--:|\n";
  for (const std::size_t index : survey.kernels()) {
    const Kernel& kernel = survey.profile().kernels[index];
    const Counts& total = survey.total_of(index);
    const std::optional<KernelTime> time = KernelTime::of(kernel);
    text += table_row({short_name(kernel.symbol), describe_launches(kernel),
                       total.ran() ? grouped(total.warp_instructions()) : "not measured",
                       total.ran() ? percent(total.warp_execution_efficiency(), 1) : "not measured",
                       time ? time->describe(time->total) : "not measured"});
  }
  return text;
}

std::string compared_section(const Comparison& comparison, const ComparedKernel& kernel) {
  std::string text = std::format("\n### {}\n\n", escaped(headline_of(kernel)));
  for (const std::string& caveat : caveats_on(comparison, kernel)) text += escaped(caveat) + "\n\n";
  text += "| In an average launch | Before | After | Change |\n|---|--:|--:|--:|\n";
  for (const Change& change : kernel.changes()) {
    text += table_row({std::string(change.measure->title), describe_side(kernel, change, before),
                       describe_side(kernel, change, after), change.describe_with_verdict()});
  }
  text += '\n';
  for (const std::string& line : finding_changes(comparison, kernel)) text += std::format("- {}\n", escaped(line));
  return text;
}

}  // namespace

std::string markdown_report(const ReportRequest& request) {
  const Survey& survey = request.survey;
  const std::vector<SourceText> texts = texts_of(request.profile());
  std::string text = std::format("## Profile of {}\n", escaped(describe_run(request.profile().run)));
  for (const std::string& notice : notices_about(request.profile(), survey.kernels()))
    text += std::format("\n> Note: {}\n", escaped(notice));
  if (survey.findings(main_topic()).empty()) text += std::format("\n{}\n", escaped(describe_no_findings(survey)));
  std::vector<const Finding*> findings = request.ranked();
  std::erase_if(findings, [&](const Finding* each) { return !is_worth_words(*each, survey); });
  for (const Finding* finding : findings | std::views::take(findings_in_markdown))
    text += finding_section(*finding, survey, texts);
  return std::format("{}\n### Kernels\n\n{}", text, kernel_table(survey));
}

std::string markdown_diff(const Comparison& comparison) {
  const auto run = [&](Side side) { return escaped(describe_run(comparison.surveys[side]->profile().run)); };
  std::string text = std::format("- Before: {}\n- After: {}\n", run(before), run(after));
  for (const ComparedKernel& kernel : comparison.kernels) {
    text += kernel.is_unchanged() ? std::format("\n### {}\n", escaped(headline_of(kernel)))
                                  : compared_section(comparison, kernel);
  }
  return text;
}

}  // namespace lanescope
