#include "ui/widgets/list_entries.hpp"

#include "core/analysis/descriptions.hpp"
#include "core/analysis/hardware_counters.hpp"
#include "core/findings/finding_words.hpp"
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
                       "The bar shows this finding's loss as a share of the whole program."}
        .join('\n');
  };
  const char* about = finding.is_estimate() ? "≈" : "";
  const auto paint = [&](QPainter& painter, const QRect& area, const Theme& theme) {
    if (!finding.is_rated_down)
      paint_share(painter, area, finding.share_of_all, theme[finding.cause.kind->tint], theme);
  };
  return {title,
          is_on_a_line ? qt(describe_place(profile, kernel, finding.cause.instruction)) + " in " + name : name,
          {(finding.is_rated_down ? QString() : qt(qualified(about, finding.share_of_all)) + ", ") +
               qt(describe(finding.importance)),
           qt(qualified(about, finding.share_of_kernel)) + " of kernel",
           {},
           {},
           finding.kernel_seconds ? qt(describe_time(finding.weight_in_time())) : QString()},
          tooltip,
          paint,
          {rank, -finding.share_of_kernel, order_of(finding.cause.kind), name, -finding.weight_in_time()}};
}

QStringList with_time(QStringList orders, const Survey& survey) {
  return survey.seconds() > 0 ? orders << "by time" : orders;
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
  list.set_entries(std::move(entries),
                   with_time({"by importance", "by share of kernel", "by kind", "by kernel"}, survey),
                   survey.findings().empty() ? qt(describe_no_findings(survey)) : "");
  return listed;
}

void list_kernels(const Survey& survey, BarList& list) {
  std::uint64_t all_lost = 0;
  for (const std::size_t index : survey.kernels()) all_lost += survey.total_of(index).weighted_lost();
  std::vector<BarEntry> entries;
  for (const std::size_t index : survey.kernels()) {
    const Kernel& kernel = survey.profile().kernels[index];
    const Counts& total = survey.total_of(index);
    BarEntry& entry = entries.emplace_back(BarEntry{qt(short_name(kernel.symbol)), qt(describe_launches(kernel))});
    const std::optional<double> seconds = seconds_in(kernel);
    if (seconds) entry.detail += ", " + qt(describe_time(*seconds));
    entry.tooltip = [&] { return qt(demangled(kernel.symbol)); };
    entry.sort_keys = {static_cast<int>(entries.size()),
                       total.ran() ? total.warp_execution_efficiency() : 2.0,
                       -static_cast<double>(total.weighted_slots()),
                       -static_cast<double>(kernel.launches()),
                       entry.title,
                       -seconds.value_or(0)};
    if (!total.ran()) continue;
    entry.figures = {qt(percent(Counts::ratio(total.weighted_lost(), all_lost))),
                     qt(percent(total.warp_execution_efficiency())),
                     qt(grouped(total.weighted_slots() / warp_size)),
                     qt(grouped(kernel.launches())),
                     {},
                     seconds ? qt(describe_time(*seconds)) : QString()};
    entry.paint_bar = [&](QPainter& painter, const QRect& area, const Theme& theme) {
      paint_bar(painter, area, total, main_topic(), theme);
    };
  }
  list.set_entries(std::move(entries),
                   with_time({"by lost slots", "by efficiency", "by instructions", "by launches", "by name"}, survey));
}

}  // namespace lanescope::ui
