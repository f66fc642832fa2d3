#include "ui/widgets/profile_page.hpp"

#include <QBoxLayout>

#include "common/symbol_names.hpp"
#include "core/causes/words.hpp"
#include "core/support/text.hpp"

namespace lanescope::ui {
namespace {

QWidget* with_heading(BarList* list, const QString& share_title) {
  auto* heading = new Canvas([=](QPainter& painter, const QRect& area, const Theme& theme) {
    painter.fillRect(area, theme.panel);
    painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme.rule);
    const QRect inner = area.adjusted(12, 0, -10, 0);
    paint_text(painter, inner, list->objectName(), heading_font(), theme.text);
    paint_text(painter, inner, share_title, text_font(), theme.faint_text, Qt::AlignRight);
  });
  heading->setFixedHeight(list->fontMetrics().height() + 14);
  auto* section = new QWidget;
  auto* layout = new QVBoxLayout(section);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(heading);
  layout->addWidget(list);
  return section;
}

std::vector<BarEntry> finding_entries(const OpenProfile& opened) {
  constexpr std::size_t max_listed = 200;
  std::vector<BarEntry> entries;
  for (const Finding& finding : std::span(opened.findings).first(std::min(max_listed, opened.findings.size()))) {
    const Kernel& kernel = opened.profile.kernels[finding.kernel];
    const FindingWords words = words_for(finding, opened.profile);
    const QString name = qt(short_name(kernel.symbol));
    const QString place = qt(describe_place(opened.profile, kernel, finding.cause.instruction));
    const QString chain = qt(describe_chain(opened.profile, kernel, finding.cause.instruction));
    QString title = qt(words_for(finding.cause.kind).title);
    title[0] = title[0].toUpper();
    entries.push_back(
        {title, kernel.code.locations.empty() ? name : place + " in " + name,
         (finding.is_estimate() ? "≈" : "") + qt(percent(finding.share_of_lost)) + ", " +
             qt(describe(finding.importance())),
         QStringList{chain + " in " + name, qt(words.what), qt(words.how_much), qt(words.remedy)}.join('\n')});
  }
  return entries;
}

std::vector<BarEntry> kernel_entries(const OpenProfile& opened) {
  std::uint64_t all_lost = 0;
  for (const Counts& total : opened.totals) all_lost += total.weighted_lost();
  std::vector<BarEntry> entries;
  for (const std::size_t index : opened.kernels) {
    const Kernel& kernel = opened.profile.kernels[index];
    const Counts& total = opened.totals[index];
    entries.push_back({qt(short_name(kernel.symbol)), qt(describe_launches(kernel)),
                       total.ran() ? qt(percent(Counts::ratio(total.weighted_lost(), all_lost))) : QString(),
                       qt(demangled(kernel.symbol)), total});
  }
  return entries;
}

}  // namespace

ProfilePage::ProfilePage() {
  auto* lists = new QSplitter(Qt::Vertical);
  lists->addWidget(with_heading(findings_, "share of lost slots"));
  lists->addWidget(with_heading(kernels_, "share of lost slots"));
  addWidget(lists);
  addWidget(kernel_view_);
  setStretchFactor(1, 1);
  setCollapsible(1, false);
  setSizes({18 * fontMetrics().height(), 1});

  connect(kernels_, &BarList::chosen, this, &ProfilePage::show_kernel);
  connect(findings_, &BarList::chosen, this, &ProfilePage::show_finding);
  connect(kernel_view_, &KernelView::selected_by_user, this, [this] { findings_->mark(-1); });
}

void ProfilePage::show_profile(std::shared_ptr<const OpenProfile> opened) {
  opened_ = std::move(opened);
  findings_->set_entries(finding_entries(*opened_), opened_->why_no_findings);
  kernels_->set_entries(kernel_entries(*opened_));
  if (opened_->findings.empty()) {
    show_kernel(0);
  } else {
    show_finding(0);
  }
}

std::optional<Note> ProfilePage::note_for_finding() {
  const std::vector<Finding>& findings = opened_->findings;
  const auto finding = findings_->currentIndex().isValid()
                           ? findings.begin() + findings_->currentIndex().row()
                           : std::ranges::find(findings, kernel_view_->scene()->kernel_index(), &Finding::kernel);
  if (finding == findings.end()) return std::nullopt;
  show_finding(static_cast<int>(finding - findings.begin()));
  const FindingWords words = words_for(*finding, opened_->profile);
  std::optional<Note> note = kernel_view_->scene()->selected_place();
  if (note) note->text = words.what + ' ' + words.how_much + ' ' + words.remedy;
  return note;
}

void ProfilePage::show_kernel(int row) {
  kernels_->mark(row);
  findings_->mark(-1);
  kernel_view_->show_scene(std::make_unique<KernelScene>(opened_, opened_->kernels[row],
                                                         SceneOptions{.inlining = kernel_view_->inlining()}));
}

void ProfilePage::show_finding(int row) {
  const Finding& finding = opened_->findings[row];
  findings_->mark(row);
  kernels_->mark(static_cast<int>(std::ranges::find(opened_->kernels, finding.kernel) - opened_->kernels.begin()));
  auto scene =
      std::make_unique<KernelScene>(opened_, finding.kernel, SceneOptions{.inlining = kernel_view_->inlining()});
  scene->select_line_of(finding.cause.instruction);
  kernel_view_->show_scene(std::move(scene));
}

}  // namespace lanescope::ui
