#include "ui/comparing/comparison_page.hpp"

#include <QGridLayout>

#include "ui/comparing/summary_painter.hpp"

namespace lanescope::ui {
namespace {

BarEntry entry_for(const ComparedKernel& kernel, int rank) {
  const QString name = qt(kernel.name);
  const std::string instructions = kernel.change(measures::warp_instructions).describe();
  const auto paint = [&](QPainter& painter, const QRect& area, const Theme& theme) {
    for (const Side side : {before, after}) {
      const QRect half(area.left(), area.top() - 2 + side * (area.height() / 2 + 3), area.width(),
                       area.height() / 2 + 1);
      if (kernel.counts[side] != nullptr) paint_bar(painter, half, kernel.counts[side]->total(), main_topic(), theme);
    }
  };
  return {name,
          instructions.empty() ? "" : qt(instructions) + " instructions",
          {qt(kernel.verdict())},
          [=] { return name + "\nThe upper bar is before, the lower after."; },
          paint,
          {rank, qt(kernel.verdict()), name}};
}

}  // namespace

ComparisonPage::ComparisonPage()
    : summary_(new Canvas([this](QPainter& painter, const QRect& area, const Theme& theme) {
        SummaryPainter(*scene_, area.width()).paint(painter, theme);
      })) {
  summary_->setObjectName("Summary");
  summary_->setAccessibleName("Summary");
  auto* kernel = new QWidget;
  auto* grid = new QGridLayout(kernel);
  grid->setContentsMargins({});
  grid->setHorizontalSpacing(2);
  grid->setVerticalSpacing(0);
  grid->addWidget(summary_, 0, 0, 1, 2);
  for (const Side side : {before, after}) {
    grid->addWidget(panes_[side], 1, side);
    panes_[side]->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);  // so that both hold the same rows
    connect(panes_[side], &ListingView::row_chosen, this, [this, side](int row) { select_row(side, row); });
    connect(panes_[side]->verticalScrollBar(), &QScrollBar::valueChanged, this, [this, side](int position) {
      if (scene_->is_aligned) panes_[1 - side]->verticalScrollBar()->setValue(position);
    });
  }
  addWidget(kernels_->with_heading());
  addWidget(kernel);
  setStretchFactor(1, 1);
  setCollapsible(1, false);
  setSizes({17 * fontMetrics().height(), 1});
  connect(this, &QSplitter::splitterMoved, this, &ComparisonPage::lay_out_summary);
  connect(kernels_, &BarList::chosen, this, [this](int number) { show_kernel(scene_->opened, number); });
}

void ComparisonPage::show_comparison(const std::shared_ptr<const OpenComparison>& opened, const Kernel* wanted) {
  std::vector<BarEntry> entries;
  int first = 0;
  for (const ComparedKernel& kernel : opened->comparison.kernels) {
    const auto number = static_cast<int>(entries.size());
    if (kernel.counts[after] != nullptr && &kernel.counts[after]->kernel() == wanted && kernel.verdict() != "same")
      first = number;
    entries.push_back(entry_for(kernel, number));
  }
  kernels_->set_entries(std::move(entries), {"by size", "by verdict", "by name"});
  show_kernel(opened, first);
}

void ComparisonPage::resizeEvent(QResizeEvent* event) {
  QSplitter::resizeEvent(event);
  if (scene_ != nullptr) lay_out_summary();
}

void ComparisonPage::show_kernel(std::shared_ptr<const OpenComparison> opened, int number, const Topic* topic) {
  kernels_->mark(number);
  for (ListingView* pane : panes_) pane->set_listing(nullptr, {});
  scene_ = std::make_unique<ComparisonScene>(std::move(opened), number, topic);
  for (const Side side : {before, after}) {
    panes_[side]->set_listing(scene_->listings[side].get(), scene_->listings[side] == nullptr
                                                                ? "This profile has no such kernel."
                                                                : "No launch of this kernel was measured here.");
  }
  lay_out_summary();
  Q_EMIT topic_shown(&scene_->topic);
}

void ComparisonPage::select_row(Side side, int row) {
  for (const Side each : {before, after}) {
    if (scene_->listings[each] != nullptr && (each == side || scene_->is_aligned))
      scene_->listings[each]->current = row;
  }
  refresh_panes();
}

void ComparisonPage::refresh_panes() {
  for (ListingView* pane : panes_) pane->refresh();
}

void ComparisonPage::lay_out_summary() {
  const SummaryPainter summary(*scene_, widget(1)->width());
  summary_->setFixedHeight(summary.height());
  summary_->setAccessibleDescription(summary.text());
  summary_->update();
}

}  // namespace lanescope::ui
