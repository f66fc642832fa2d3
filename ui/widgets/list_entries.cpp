#include "ui/widgets/list_entries.hpp"

#include "common/symbol_names.hpp"
#include "core/analysis/descriptions.hpp"
#include "core/findings/finding_words.hpp"
#include "core/support/text.hpp"
#include "ui/painting/bars.hpp"
#include "ui/strings.hpp"

namespace lanescope::ui {
namespace {

BarEntry entry_for(const Finding& finding, const Profile& profile, int rank) {
  const Kernel& kernel = profile.kernels[finding.kernel];
  const QString name = qt(short_name(kernel.symbol));
  QString title = qt(words_for(finding.cause.kind).title);
  title[0] = title[0].toUpper();
  const auto tooltip = [&, name] {
    const FindingWords words = words_for(finding, profile);
    return QStringList{qt(describe_chain(profile, kernel, finding.cause.instruction)) + " in " + name, qt(words.what),
                       qt(words.how_much), qt(words.remedy)}
        .join('\n');
  };
  const auto paint = [&](QPainter& painter, const QRect& area, const Theme& theme) {
    const bool is_blue = finding.cause.kind == CauseKind::predication;
    paint_share(painter, area, finding.share_of_lost, is_blue ? theme.predicated_off : theme.inactive, theme);
  };
  return {title,
          kernel.code.locations.empty()
              ? name
              : qt(describe_place(profile, kernel, finding.cause.instruction)) + " in " + name,
          qt(qualified(finding.is_estimate() ? "≈" : "", finding.share_of_lost)) + ", " +
              qt(describe(finding.importance())),
          tooltip,
          paint,
          {rank, -finding.share_of_kernel(), title, name}};
}

}  // namespace

void list_findings(const Survey& survey, BarList& list) {
  std::vector<BarEntry> entries;
  for (const Finding& finding : survey.findings())
    entries.push_back(entry_for(finding, survey.profile(), static_cast<int>(entries.size())));
  list.set_entries(std::move(entries), {"by share of all loss", "by share of kernel", "by kind", "by kernel"},
                   survey.findings().empty() ? qt(describe_no_findings(survey)) : "");
}

void list_kernels(const Survey& survey, BarList& list) {
  std::uint64_t all_lost = 0;
  for (const std::size_t index : survey.kernels()) all_lost += survey.total_of(index).weighted_lost();
  std::vector<BarEntry> entries;
  for (const std::size_t index : survey.kernels()) {
    const Kernel& kernel = survey.profile().kernels[index];
    const Counts& total = survey.total_of(index);
    BarEntry& entry = entries.emplace_back(BarEntry{qt(short_name(kernel.symbol)), qt(describe_launches(kernel))});
    entry.tooltip = [&] { return qt(demangled(kernel.symbol)); };
    entry.sort_keys = {static_cast<int>(entries.size()), total.ran() ? total.warp_execution_efficiency() : 2.0,
                       -static_cast<double>(total.weighted_slots()), -static_cast<double>(kernel.launches()),
                       entry.title};
    if (!total.ran()) continue;
    entry.share = qt(percent(Counts::ratio(total.weighted_lost(), all_lost)));
    entry.paint_bar = [&](QPainter& painter, const QRect& area, const Theme& theme) {
      paint_bar(painter, area, total, theme);
    };
  }
  list.set_entries(std::move(entries),
                   {"by share of all loss", "by efficiency", "by instructions", "by launches", "by name"});
}

}  // namespace lanescope::ui
