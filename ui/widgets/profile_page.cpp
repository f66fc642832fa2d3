#include "ui/widgets/profile_page.hpp"

#include <QBoxLayout>

#include "common/symbol_names.hpp"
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

std::vector<BarEntry> worst_line_entries(const OpenProfile& opened) {
  std::vector<BarEntry> entries;
  for (const WorstLine& worst : opened.worst) {
    const QString place = qt(describe(worst.line.place, opened.profile));
    const QString kernel = qt(short_name(opened.profile.kernels[worst.kernel].symbol));
    const QString share = qt(percent(worst.share_of_lost));
    entries.push_back({worst.line.place ? place : kernel, worst.line.place ? kernel : place, share,
                       QString("%1 in %2 has %3 of all lost thread slots").arg(place, kernel, share),
                       worst.line.counts});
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
  lists->addWidget(with_heading(worst_lines_, "share of lost slots"));
  lists->addWidget(with_heading(kernels_, "share of lost slots"));
  addWidget(lists);
  addWidget(kernel_view_);
  setStretchFactor(1, 1);
  setCollapsible(1, false);
  setSizes({18 * fontMetrics().height(), 1});

  connect(kernels_, &BarList::chosen, this, &ProfilePage::show_kernel);
  connect(worst_lines_, &BarList::chosen, this, &ProfilePage::show_worst_line);
  connect(kernel_view_, &KernelView::selected_by_user, this, [this] { worst_lines_->mark(-1); });
}

void ProfilePage::show_profile(std::shared_ptr<const OpenProfile> opened) {
  opened_ = std::move(opened);
  worst_lines_->set_entries(worst_line_entries(*opened_));
  kernels_->set_entries(kernel_entries(*opened_));
  if (opened_->worst.empty()) {
    show_kernel(0);
  } else {
    show_worst_line(0);
  }
}

void ProfilePage::show_kernel(int row) {
  kernels_->mark(row);
  worst_lines_->mark(-1);
  kernel_view_->show_scene(std::make_unique<KernelScene>(opened_, opened_->kernels[row]));
}

void ProfilePage::show_worst_line(int row) {
  const WorstLine& worst = opened_->worst[row];
  worst_lines_->mark(row);
  kernels_->mark(static_cast<int>(std::ranges::find(opened_->kernels, worst.kernel) - opened_->kernels.begin()));
  auto scene = std::make_unique<KernelScene>(opened_, worst.kernel);
  scene->select(worst.line);
  kernel_view_->show_scene(std::move(scene));
}

}  // namespace lanescope::ui
