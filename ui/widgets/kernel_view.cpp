#include "ui/widgets/kernel_view.hpp"

#include <QBoxLayout>
#include <QSplitter>

#include "common/symbol_names.hpp"
#include "core/analysis/notices.hpp"

namespace lanescope::ui {
namespace {

constexpr const char* why_no_code =
    "No launch of this kernel was measured, so there is no code to show. The notice above says why.";

}  // namespace

KernelView::KernelView() {
  at_callers_->setObjectName("At callers");
  at_callers_->setToolTip("Show the cost of inlined functions on the lines that call them, not where they are written");
  tabs_->setAccessibleName("Source files");
  shapes_->setObjectName("Block shape");
  shapes_->setAccessibleName("Block shape");
  shapes_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  tabs_->setAutoHide(true);
  tabs_->setExpanding(false);
  tabs_->setDocumentMode(true);

  auto* panes = new QSplitter;
  panes->addWidget(source_);
  panes->addWidget(sass_);
  panes->setChildrenCollapsible(false);
  panes->setSizes({5600, 4400});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_caption());
  layout->addWidget(notices_);
  layout->addWidget(tabs_);
  layout->addWidget(panes, 1);
  layout->addWidget(activity_);

  connect(source_, &ListingView::row_chosen, this, [this](int row) {
    scene_->select_source_row(row);
    after_user_selection();
  });
  connect(sass_, &ListingView::row_chosen, this, [this](int row) {
    scene_->select_sass_row(row);
    after_user_selection();
  });
  connect(shapes_, &QComboBox::activated, this, &KernelView::apply_options);
  connect(at_callers_, &QCheckBox::clicked, this, &KernelView::apply_options);
  connect(activity_, &ActivityView::link_chosen, this, [this](std::uint32_t instruction) {
    scene_->select_line_of(instruction);
    after_user_selection();
  });
  connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
    scene_->select_worst_in(scene_->files()[tab]);
    after_user_selection();
  });
}

QWidget* KernelView::make_caption() {
  title_->setFont(heading_font(1.35));
  auto* legend = new Canvas(paint_legend);
  legend->setFixedSize(legend_size());
  auto* caption = new QWidget;
  auto* grid = new QGridLayout(caption);
  grid->setContentsMargins(12, 8, 12, 8);
  grid->setVerticalSpacing(2);
  grid->addWidget(title_, 0, 0);
  grid->addWidget(shapes_, 0, 1);
  grid->addWidget(at_callers_, 0, 2);
  grid->addWidget(legend, 0, 3);
  grid->addWidget(subtitle_, 1, 0, 1, 4);
  grid->setColumnStretch(0, 1);
  grid->setHorizontalSpacing(16);
  return caption;
}

void KernelView::show_scene(std::unique_ptr<KernelScene> scene) {
  scene_.swap(scene);  // the old one lives until the panes have let go of it
  title_->setText(scene_->title());
  title_->setToolTip(plain_tooltip(qt(demangled(scene_->kernel().symbol))));
  subtitle_->setText(scene_->subtitle());
  list_shapes();

  const QSignalBlocker blocker(tabs_);
  while (tabs_->count() > 0) tabs_->removeTab(0);
  for (const std::uint32_t file : scene_->files()) {
    const int tab = tabs_->addTab(qt(short_path(scene_->profile(), file)).replace('&', "&&"));
    tabs_->setTabToolTip(tab, plain_tooltip(qt(scene_->profile().sources[file].path)));
  }
  sass_->set_listing(&scene_->sass(), why_no_code);
  at_callers_->setVisible(std::ranges::any_of(scene_->kernel().code.locations, [&](const Location& location) {
    return location.inlined_at != no_location && !is_library_header(scene_->profile().sources[location.file].path);
  }));
  show_source();
  activity_->show_activity(scene_->activity());
}

QImage KernelView::picture() const {
  return draw_picture(*scene_, {source_->visible_rows(), sass_->visible_rows()}, Theme::matching(palette()));
}

void KernelView::apply_options() {
  const int entry = shapes_->currentIndex();
  const SceneOptions options{entry == 0 ? std::nullopt : std::optional<std::size_t>(entry - 1), inlining()};
  show_scene(std::make_unique<KernelScene>(scene_->opened(), scene_->kernel_index(), options));
  Q_EMIT selected_by_user();
}

void KernelView::after_user_selection() {
  if (scene_->source() != nullptr && scene_->source()->file() != shown_file_) show_source();
  source_->show_selection();
  sass_->show_selection();
  activity_->show_activity(scene_->activity());
  Q_EMIT selected_by_user();
}

void KernelView::list_shapes() {
  const std::vector<ShapeCounts>& shapes = scene_->profile().kernels[scene_->kernel_index()].shapes;
  shapes_->clear();
  shapes_->addItem("all block shapes");
  for (const ShapeCounts& counts : shapes) shapes_->addItem(qt(describe_shape(counts.shape)));
  shapes_->setCurrentIndex(scene_->options().shape ? static_cast<int>(*scene_->options().shape) + 1 : 0);
  shapes_->setVisible(shapes.size() > 1);
}

void KernelView::show_source() {
  const SourceListing* source = scene_->source();
  source_->set_listing(source, {});
  source_->setVisible(source != nullptr);  // a notice says why there is none
  notices_->show_message(scene_->notices().join('\n'));
  if (source == nullptr) return;
  shown_file_ = source->file();
  const QSignalBlocker blocker(tabs_);
  tabs_->setCurrentIndex(
      static_cast<int>(std::ranges::find(scene_->files(), source->file()) - scene_->files().begin()));
}

}  // namespace lanescope::ui
