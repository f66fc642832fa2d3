#include "ui/widgets/list_entries.hpp"

#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/findings/finding_words.hpp"
#include "core/findings/gain_words.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"
#include "ui/painting/bars.hpp"

namespace lanescope::ui {
namespace {

// Its place among the kinds of all topics.
int order_of(const CauseKind* kind) {
  std::vector<const CauseKind*> kinds;
  for (const Topic* topic : all_topics()) kinds.append_range(topic->kinds);
  return static_cast<int>(std::ranges::find(kinds, kind) - kinds.begin());
}

// What it is ranked by: its figure, and the share that its bar shows.
std::pair<QString, std::optional<double>> weight_of(const Finding& finding, const Survey& survey) {
  const char* about = finding.is_estimate() ? "≈" : "";
  if (finding.gain) {
    const double saved = *finding.seconds_saved();
    const std::string gain = std::format("{}, {}×", describe_time(saved), describe_speed_up(finding.gain->expected));
    return {qt(finding.gain->is_none() ? "no gain" : gain), saved / survey.seconds()};
  }
  if (finding.topic->names_hot_lines)
    return {qt(qualified(about, finding.share_of_all)) + " of time", finding.share_of_all};
  if (finding.is_rated_down) return {qt(describe(finding.importance)), std::nullopt};
  return {qt(qualified(about, finding.share_of_all)) + ", " + qt(describe(finding.importance)), finding.share_of_all};
}

BarEntry entry_for(const Finding& finding, const Survey& survey, int rank) {
  const Profile& profile = survey.profile();
  const Kernel& kernel = profile.kernels[finding.kernel];
  const QString name = qt(short_name(kernel.symbol));
  const QString title = qt(capitalised(describe_title(finding)));
  const bool is_on_a_line = finding.topic->bar && !kernel.code.locations.empty();
  const auto tooltip = [&, name] {
    const FindingWords words = words_for(finding, survey);
    return QStringList{qt(describe_chain(profile, kernel, finding.cause.instruction)) + " in " + name, qt(words.what),
                       qt(words.how_much), qt(words.remedy),
                       finding.gain ? "The bar shows the share of the measured time that a fix would save."
                                    : "The bar shows this finding's loss as a share of the whole program."}
        .join('\n');
  };
  const char* about = finding.is_estimate() ? "≈" : "";
  const auto [figure, share] = weight_of(finding, survey);
  const auto paint = [&finding, share](QPainter& painter, const QRect& area, const Theme& theme) {
    if (share) paint_share(painter, area, *share, theme[finding.cause.kind->tint], theme);
  };
  return {title,
          is_on_a_line ? qt(describe_place(profile, kernel, finding.cause.instruction)) + " in " + name : name,
          {figure,
           qt(qualified(about, finding.share_of_kernel)) + " of kernel",
           {},
           {},
           finding.kernel_seconds ? qt(describe_time(finding.seconds_concerned())) : QString()},
          tooltip,
          paint,
          {rank, -finding.share_of_kernel, order_of(finding.cause.kind), name, -finding.seconds_concerned()}};
}

}  // namespace

std::vector<ListedFinding> list_findings(const Survey& survey, BarList& list) {
  constexpr std::size_t max_parts = 20;
  std::vector<BarEntry> entries;
  std::vector<ListedFinding> listed;
  for (const Finding& finding : survey.findings()) {
    const auto whole = static_cast<int>(entries.size());
    entries.push_back(entry_for(finding, survey, whole));
    listed.push_back({&finding, finding.kernel, finding.cause.instruction});
    if (finding.parts().size() == 1 && finding.places.size() == 1) continue;
    for (const Finding& in_kernel : finding.parts()) {
      const Kernel& kernel = survey.profile().kernels[in_kernel.kernel];
      for (const Cause& part : in_kernel.places | std::views::take(max_parts + 1 - (entries.size() - whole))) {
        const QString place = qt(describe_chain(survey.profile(), kernel, part.instruction));
        entries.push_back({place,
                           "in " + qt(short_name(kernel.symbol)),
                           {qt(percent(part.weighted_lost / finding.cause.weighted_lost))},
                           [=] { return place + "\nA part of the finding above, with its share of that."; },
                           {},
                           entries[whole].sort_keys,
                           whole});
        listed.push_back({&finding, in_kernel.kernel, part.instruction});
      }
    }
  }
  QStringList orders{survey.has_forecasts() ? "by time saved" : "by importance", "by share of kernel", "by kind",
                     "by kernel"};
  if (survey.seconds() > 0 && !survey.has_forecasts()) orders += "by time";
  list.set_entries(std::move(entries), orders, survey.findings().empty() ? qt(describe_no_findings(survey)) : "");
  return listed;
}

void list_kernels(const Survey& survey, BarList& list) {
  const bool has_times = survey.seconds() > 0;
  std::uint64_t all_lost = 0;
  for (const std::size_t index : survey.kernels()) all_lost += survey.total_of(index).weighted_lost();
  std::vector<BarEntry> entries;
  for (const std::size_t index : survey.kernels()) {
    const Kernel& kernel = survey.profile().kernels[index];
    const Counts& total = survey.total_of(index);
    BarEntry& entry = entries.emplace_back(BarEntry{qt(short_name(kernel.symbol)), qt(describe_launches(kernel))});
    const std::optional<KernelTime> time = KernelTime::of(kernel);
    entry.tooltip = [&] { return qt(demangled(kernel.symbol)); };
    entry.sort_keys = {
        kernel.is_missing() ? -std::numeric_limits<double>::max() : -static_cast<double>(total.weighted_lost()),
        total.ran() ? total.warp_execution_efficiency() : 2.0, -static_cast<double>(total.weighted_slots()),
        -static_cast<double>(kernel.launches()), entry.title};
    if (total.ran()) {
      entry.figures = {qt(percent(Counts::ratio(total.weighted_lost(), all_lost))),
                       qt(percent(total.warp_execution_efficiency())), qt(grouped(total.weighted_slots() / warp_size)),
                       qt(grouped(kernel.launches()))};
    }
    if (has_times) {
      entry.sort_keys.prepend(0);
      const QString mark = time && time->is_upper_bound ? "≤" : time && time->is_estimate ? "≈" : "";
      entry.figures.prepend(
          time ? mark + qt(describe_time(time->total) + ", " + percent(time->total / survey.seconds())) : "no time");
    }
    entry.sort_keys.front() = static_cast<int>(entries.size());  // as the survey has them
    if (!total.ran()) continue;
    entry.paint_bar = [&](QPainter& painter, const QRect& area, const Theme& theme) {
      paint_bar(painter, area, total, main_topic(), theme);
    };
  }
  QStringList orders{"by lost slots", "by efficiency", "by instructions", "by launches", "by name"};
  if (has_times) orders.prepend("by time");
  list.set_entries(std::move(entries), orders);
}

}  // namespace lanescope::ui
