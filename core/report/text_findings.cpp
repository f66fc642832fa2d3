#include "core/report/text_findings.hpp"

#include <fmt/format.h>

#include <set>

#include "common/symbol_names.hpp"
#include "core/analysis/notices.hpp"
#include "core/findings/finding_words.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t findings_in_summary = 3;
constexpr std::size_t findings_in_report = 10;

constexpr std::array<std::pair<Topic, std::string_view>, 4> headings{{
    {Topic::threads, "Findings, {} all lost thread slots"},
    {Topic::shared, "Shared memory, {} all excess wavefronts"},
    {Topic::global, "Global and local memory, {} all avoidable sectors"},
    {Topic::launch, "Launches, {} all that launches lose"},
}};

std::string lines_on(const Finding& finding, const Survey& survey, const std::vector<SourceText>& texts) {
  const Profile& profile = survey.profile();
  const Kernel& kernel = profile.kernels[finding.kernel];
  const std::uint32_t i = finding.cause.instruction;
  const bool is_on_a_line = finding.cause.topic() != Topic::launch;
  std::string text = printable(fmt::format("{:>5}  {}: {}{}", percent(finding.share_of_lost), describe_title(finding),
                                           is_on_a_line ? describe_chain(profile, kernel, i) + " in " : "",
                                           short_name(kernel.symbol)));
  if (finding.importance == Finding::Importance::negligible) return text + " (negligible in this run)\n";
  const std::optional<Place> place = own_place_of(kernel.code, i, profile);
  const std::string_view code = place ? code_on(place, texts) : kernel.code.sass[i];
  if (is_on_a_line && !code.empty()) text += fmt::format("\n         {}", printable(code));
  const FindingWords words = words_for(finding, survey);
  return fmt::format("{}\n       {}\n       {}\n       {}\n", text, words.what, words.how_much, words.remedy);
}

}  // namespace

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

std::string finding_lines(const ReportRequest& request, const std::vector<SourceText>& texts, bool is_summary) {
  std::string text;
  for (const auto& [topic, heading] : headings) {
    std::vector<Finding> findings = request.ranked(topic);
    if (is_summary)
      std::erase_if(findings, [](const Finding& each) { return each.importance == Finding::Importance::negligible; });
    if (findings.empty() && topic == Topic::threads) text += describe_no_findings(request.survey) + '\n';
    if (findings.empty()) continue;

    text += fmt::format(fmt::runtime(heading),
                        request.ranks_by_time ? "by time, with their share of" : "by their share of") +
            ":\n";
    const std::size_t shown = std::min(findings.size(), is_summary ? findings_in_summary : findings_in_report);
    for (const Finding& finding : std::span(findings).first(shown)) text += lines_on(finding, request.survey, texts);
    if (shown < findings.size()) text += fmt::format("And {}.\n", counted(findings.size() - shown, "smaller one"));
  }
  return text;
}

std::string summary(const ReportRequest& request) {
  return notice_lines(request) + finding_lines(request, texts_of(request.profile()), true);
}

}  // namespace lanescope
