#include "core/report/text_findings.hpp"

#include <format>
#include <ranges>
#include <set>

#include "core/analysis/notices.hpp"
#include "core/findings/finding_words.hpp"
#include "core/findings/gain_words.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t findings_in_summary = 3;
constexpr std::size_t findings_in_report = 10;

std::string lines_on(const Finding& finding, const std::string& figure, const Survey& survey,
                     const std::vector<SourceText>& texts) {
  const Profile& profile = survey.profile();
  const Kernel& kernel = profile.kernels[finding.kernel];
  const std::uint32_t i = finding.cause.instruction;
  const bool is_on_a_line = finding.topic->bar.has_value();
  std::string text = printable(std::format("{:>5}  {}: {}{}", figure, describe_title(finding),
                                           is_on_a_line ? describe_chain(profile, kernel, i) + " in " : "",
                                           short_name(kernel.symbol)));
  if (finding.parts().size() > 1) text += " and " + counted(finding.parts().size() - 1, "more kernel");
  if (!is_worth_words(finding, survey)) return text + " (negligible in this run)\n";
  const std::optional<Place> place = own_place_of(kernel.code, i, profile);
  const std::string_view code = place ? code_on(place, texts) : kernel.code.sass[i];
  if (is_on_a_line && !code.empty()) text += std::format("\n         {}", printable(code));
  const FindingWords words = words_for(finding, survey);
  text += std::format("\n       {}\n       {}\n", words.what, words.how_much);
  if (finding.places.size() > 1 && !finding.is_of_small_causes) {
    std::vector<std::string> parts;
    for (const Cause& part : finding.places | std::views::take(Topic::rows_in_short_list)) {
      parts.push_back(std::format("{} ({})", describe_chain(profile, kernel, part.instruction),
                                  percent(Counts::ratio(part.lost, finding.cause.lost))));
    }
    text += printable(std::format("       Its largest parts: {}.", join(parts, "; "))) + '\n';
  }
  return finding.gain && finding.importance == Importance::negligible
             ? text
             : std::format("{}       {}\n", text, words.remedy);
}

std::string time_saved_by(const Finding& finding) {
  if (!finding.gain) return finding.topic->names_hot_lines ? "hot line" : "unknown";
  return finding.gain->is_none() && finding.importance == Importance::negligible
             ? "no gain"
             : describe_time(*finding.seconds_saved());
}

std::string list_of(std::vector<const Finding*> findings, const std::string& heading,
                    const std::function<std::string(const Finding&)>& figure_of, const Survey& survey,
                    const std::vector<SourceText>& texts, bool is_summary) {
  if (is_summary) std::erase_if(findings, [&](const Finding* each) { return !is_worth_words(*each, survey); });
  if (findings.empty()) return {};
  std::string text = std::format("{}{}:\n", heading, survey.lacks_a_kernel() ? " in the measured kernels" : "");
  const std::size_t shown = std::min(findings.size(), is_summary ? findings_in_summary : findings_in_report);
  for (const Finding* finding : std::span(findings).first(shown))
    text += lines_on(*finding, figure_of(*finding), survey, texts);
  return shown < findings.size() ? text + std::format("And {}.\n", counted(findings.size() - shown, "smaller one"))
                                 : text;
}

}  // namespace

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
  for (const std::string& notice : notices) text += std::format("Note: {}\n", printable(notice));
  return text;
}

std::string finding_lines(const ReportRequest& request, const std::vector<SourceText>& texts, bool is_summary) {
  const Survey& survey = request.survey;
  if (request.is_by_time() && survey.has_forecasts()) {
    const std::string text = list_of(request.ranked(), "Findings, by the time that a fix would save", time_saved_by,
                                     survey, texts, is_summary);
    return text.empty() ? describe_no_findings(survey) + '\n' : text;
  }
  std::string text;
  for (const Topic* topic : all_topics()) {
    const std::string heading = std::format("{}, by {}their share of {}", topic->findings_title,
                                            request.is_by_time() ? "time, with " : "", topic->findings_whole);
    const auto share = [](const Finding& finding) { return percent(finding.share_of_lost); };
    const std::string own = list_of(request.ranked(topic), heading, share, survey, texts, is_summary);
    text += own.empty() && topic == &main_topic() ? describe_no_findings(survey) + '\n' : own;
  }
  return text;
}

std::string summary(const ReportRequest& request) {
  return notice_lines(request) + finding_lines(request, texts_of(request.profile()), true);
}

}  // namespace lanescope
