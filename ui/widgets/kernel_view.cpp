#include "ui/widgets/kernel_view.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>

#include "core/model/symbol_names.hpp"
#include "ui/scene/navigation.hpp"

namespace lanescope::ui {
namespace {

constexpr const char* why_no_code =
    "No launch of this kernel was measured, so there is no code to show. The notice above says why.";

// All of the listings' notes, so that the panes do not change size as they scroll.
NotesPainter notes_painter(const KernelScene& scene, int width) {
  return {scene, for_each_pane([](Pane /*pane*/) { return RowRange{0, INT_MAX}; }), width};
}

}  // namespace

KernelView::KernelView()
    : note_texts_(new Canvas([this](QPainter& painter, const QRect& area, const Theme& theme) {
        notes_painter(*scene_, area.width()).paint(painter, {}, theme);
      })) {
  note_texts_->setObjectName("Notes");
  note_texts_->setAccessibleName("Notes");
  note_area_->setWidget(note_texts_);
  note_area_->setFrameShape(QFrame::NoFrame);
  note_area_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  note_area_->hide();
  at_callers_->setObjectName("At callers");
  at_callers_->setToolTip("Show the cost of inlined functions on the lines that call them, not where they are written");
  shapes_->setObjectName("Block shape");
  shapes_->setAccessibleName("Block shape");
  shapes_->setSizeAdjustPolicy(QComboBox::AdjustToContents);

  QList<int> widths;
  for (const PaneKind& kind : all_panes) {
    add_pane(kind);
    widths += kind.usual_width;
  }
  splitter_->setChildrenCollapsible(false);
  splitter_->setSizes(widths);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_caption());
  layout->addWidget(notices_);
  layout->addWidget(find_bar_);
  layout->addWidget(tabs_);
  layout->addWidget(splitter_, 1);
  layout->addWidget(launch_, 1);
  layout->addWidget(note_area_);
  layout->addWidget(activity_);

  connect(find_bar_, &FindBar::wanted, this, &KernelView::find_text);
  connect(find_bar_, &FindBar::closed, this, [this] {
    scene_->seek({});
    show_notes();
    focus_selection();
  });
  connect(panes_[Pane::sass], &ListingView::letter_clicked, this, [this](int row, int letter) {
    scene_->mark_register(row, letter);
    panes_[Pane::sass]->refresh();
  });
  locate_->setObjectName("Locate file");
  connect(locate_, &QPushButton::clicked, this, &KernelView::source_wanted);
  connect(shapes_, &QComboBox::activated, this, &KernelView::apply_options);
  connect(at_callers_, &QCheckBox::clicked, this, &KernelView::apply_options);
  connect(activity_, &ActivityView::link_chosen, this, [this](const Link& link) {
    scene_->follow(link);
    after_user_selection();
  });
  connect(tabs_, &FileTabs::chosen, this, [this](std::uint32_t file) {
    scene_->select_worst_in(file);
    after_user_selection();
  });
}

void KernelView::add_pane(const PaneKind& kind) {
  const Pane pane = kind.pane;
  ListingView* view = panes_[pane] = new ListingView(kind.title);
  splitter_->addWidget(view);
  connect(view, &ListingView::row_chosen, this, [this, pane](int row, bool extend) { select_row(pane, row, extend); });
  connect(view, &ListingView::row_hovered, this, [this, pane](std::optional<int> row) { hover(pane, row); });
  connect(view, &ListingView::fold_chosen, this, [this, pane](int row) { scene_->open_fold(pane, row); });
}

QWidget* KernelView::make_caption() {
  title_->setFont(heading_font(1.35));
  legend_ = new Canvas([this](QPainter& painter, const QRect& area, const Theme& theme) {
    paint_legend(painter, area, *options().topic, theme);
  });
  legend_->setAccessibleName("Legend");
  auto* caption = new QWidget;
  auto* grid = new QGridLayout(caption);
  grid->setContentsMargins(12, 8, 12, 8);
  grid->setVerticalSpacing(2);
  grid->addWidget(title_, 0, 0);
  for (QWidget* control : std::array<QWidget*, 4>{locate_, shapes_, at_callers_, legend_})
    grid->addWidget(control, 0, grid->columnCount());
  grid->addWidget(subtitle_, 1, 0, 1, -1);
  grid->setColumnStretch(0, 1);
  grid->setHorizontalSpacing(16);
  return caption;
}

void KernelView::show_scene(std::shared_ptr<KernelScene> scene) {
  scene_.swap(scene);  // the old one lives until the panes have let go of it
  is_at_hot_row_ = false;
  scene_->set_look(look_);
  scene_->set_notes(notes_);
  title_->setText(scene_->title());
  title_->setToolTip(plain_tooltip(qt(demangled(scene_->kernel().symbol))));
  subtitle_->setText(scene_->subtitle());
  list_shapes();

  tabs_->list(scene_->files(), scene_->profile());
  for (const PaneKind& kind : all_panes) {
    if (kind.pane != Pane::source) show_listing(kind.pane);
  }
  at_callers_->setVisible(std::ranges::any_of(scene_->kernel().code.locations, [&](const Location& location) {
    return location.inlined_at != no_location && !is_library_header(scene_->profile().sources[location.file].path);
  }));
  show_source();
  activity_->show_activity(scene_->activity());
  arrange_for_topic();
}

Frame KernelView::visible_frame() const {
  return for_each_pane(
      [this](Pane pane) { return panes_[pane]->isHidden() ? RowRange() : panes_[pane]->visible_positions(); });
}

SceneOptions KernelView::options() const {
  return {.inlining = at_callers_->isChecked() ? Inlining::callers : Inlining::own,
          .topic = scene_ == nullptr ? &main_topic() : scene_->options().topic};
}

void KernelView::show_topic(const Topic& topic) {
  SceneOptions wanted = scene_->options();
  wanted.topic = &topic;
  auto scene = std::make_shared<KernelScene>(scene_->opened(), scene_->kernel_index(), wanted);
  const std::optional<Note> place = scene_->selected_place();
  const std::optional<Counts>& selected = scene_->activity().counts;
  const bool shows_less = selected && topic.whole(*selected) == 0 && topic.whole(scene->counts().total()) > 0;
  if (place && !shows_less) scene->select_at(*place);
  show_scene(std::move(scene));
  Q_EMIT selected_by_user();
}

void KernelView::arrange_for_topic() {
  const Topic& topic = scene_->topic();
  const bool has_rows = topic.bar.has_value();
  launch_->show_scene(has_rows ? nullptr : scene_.get());
  for (QWidget* part : std::array<QWidget*, 2>{splitter_, activity_}) part->setVisible(has_rows);
  tabs_->setVisible(has_rows && scene_->files().size() > 1);
  if (!has_rows) at_callers_->hide();
  legend_->setFixedSize(legend_size(topic));
  if (has_rows) legend_->setToolTip(plain_tooltip(topic.bar->legend));
  legend_->update();
  Q_EMIT topic_shown(&topic);
}

void KernelView::set_look(const Look& look) {
  look_ = look;
  if (scene_ != nullptr) show_scene(scene_);
}

void KernelView::set_notes(const std::vector<Note>& notes) {
  notes_ = notes;
  scene_->set_notes(notes_);
  show_notes();
}

void KernelView::go_to_hot_row(int step) {
  const Pane pane = scene_->active_pane();
  const Listing& listing = *scene_->listing(pane);
  const std::optional<int> worst = next_hot_row(listing, 0);
  if (!worst) return;
  select_row(pane, is_at_hot_row_ || listing.current == worst ? next_hot_row(listing, step).value() : *worst);
  is_at_hot_row_ = true;
}

void KernelView::show_panes(const PaneChoice& choice) {
  chosen_panes_ = choice;
  if (scene_ != nullptr) show_scene(scene_);
}

void KernelView::set_context_menu(const QList<QAction*>& actions) {
  for (ListingView* pane : panes_) {
    pane->setContextMenuPolicy(Qt::ActionsContextMenu);
    pane->addActions(actions);
  }
}

void KernelView::find_text(const QString& text, int step) {
  const bool is_place = text.startsWith(':');
  scene_->seek(is_place ? QString() : text);
  if (!find_and_select(text, step)) {
    show_notes();
    return find_bar_->show_result("Not found");
  }
  find_bar_->show_result(is_place ? QString() : describe_matches(*scene_->listing(scene_->active_pane()), text));
}

void KernelView::copy_selection() const {
  const Listing& listing = *scene_->listing(scene_->active_pane());
  if (listing.size() > 0) QGuiApplication::clipboard()->setText(rows_as_text(listing, listing.selection()));
}

void KernelView::resizeEvent(QResizeEvent* /*event*/) {
  if (scene_ != nullptr) show_notes();
}

bool KernelView::find_and_select(const QString& text, int step) {
  const auto go = [&](Pane pane, std::optional<int> row) {
    const bool found = row && *row < scene_->listing(pane)->size();
    if (found) select_row(pane, *row);
    return found;
  };
  bool is_place = false;
  const bool is_offset = text.startsWith(":0x");
  const std::uint32_t place = text.mid(1).toUInt(&is_place, is_offset ? 16 : 10);
  if (is_place && is_offset && scene_->sass().size() > 0) {
    const std::optional<std::uint32_t> instruction = scene_->kernel().code.instruction_at(place, 0);
    return instruction && go(Pane::sass, scene_->sass().row_of(*instruction));
  }
  if (is_place && text.startsWith(':'))
    return scene_->source() != nullptr && go(Pane::source, scene_->source()->row_from(place));
  const auto find_in = [&](Pane pane) {
    return !panes_[pane]->isHidden() && go(pane, next_row_with(*scene_->listing(pane), text, step));
  };
  return find_in(scene_->active_pane()) || std::ranges::any_of(all_panes, find_in, &PaneKind::pane);
}

void KernelView::select_row(Pane pane, int row, bool extend) {
  const RowRange selected = scene_->listing(pane)->selection();
  const bool is_second_click = pane == Pane::source && !extend && selected.first == row && selected.count == 1;
  is_second_click ? scene_->step_through_code() : scene_->select_row(pane, row, extend);
  after_user_selection();
}

void KernelView::show_notes() {
  const bool scrolls = notes_painter(*scene_, width()).height() > height() / 4;
  const int room = width() - (scrolls ? style()->pixelMetric(QStyle::PM_ScrollBarExtent) : 0);
  note_texts_->resize(room, notes_painter(*scene_, room).height());
  note_area_->setFixedHeight(std::min(note_texts_->height(), height() / 4));
  note_area_->setVisible(note_texts_->height() > 0);
  QStringList texts;
  for (const Note& note : scene_->notes()) texts += scene_->describe_place(note) + ": " + qt(note.text);
  note_texts_->setAccessibleDescription(texts.join('\n'));
  note_texts_->update();
  for (ListingView* pane : panes_) pane->refresh();
}

void KernelView::hover(Pane pane, std::optional<int> row) {
  const Listing* hovered = scene_->listing(pane);
  const bool has_code = row && hovered->folds.around(*row) == nullptr && hovered->counts(*row);
  for (const PaneKind& kind : all_panes) {
    const Listing* listing = scene_->listing(kind.pane);
    std::vector<int> rows;
    if (has_code && listing != nullptr)
      rows = listing == hovered ? std::vector{*row} : listing->rows_holding(hovered->instructions_in({*row, 1}));
    panes_[kind.pane]->show_hovered(std::move(rows));
  }
}

void KernelView::apply_options() {
  const int entry = shapes_->currentIndex();
  SceneOptions wanted = options();
  if (entry > 0) wanted.shape = entry - 1;
  show_scene(std::make_unique<KernelScene>(scene_->opened(), scene_->kernel_index(), wanted));
  Q_EMIT selected_by_user();
}

void KernelView::after_user_selection() {
  is_at_hot_row_ = false;
  if (!scene_->topic().bar) return show_topic(main_topic());  // as after Find
  if (scene_->source() != nullptr && scene_->source()->file() != shown_file_) show_source();
  for (ListingView* pane : panes_) pane->show_selection();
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

void KernelView::show_listing(Pane pane) {
  panes_[pane]->set_listing(scene_->listing(pane), why_no_code);
  const bool can_follow_choice = std::ranges::any_of(all_panes, [&](const PaneKind& kind) {
    return chosen_panes_.shows[kind.pane] && scene_->listing(kind.pane) != nullptr;
  });
  const bool is_left_out = !(can_follow_choice ? chosen_panes_ : pane_choices.front()).shows[pane];
  panes_[pane]->setVisible(scene_->listing(pane) != nullptr && !is_left_out);  // a notice says why there is none
}

void KernelView::show_source() {
  const SourceListing* source = scene_->source();
  show_listing(Pane::source);
  notices_->show_message(scene_->notices().join('\n'));
  show_notes();
  locate_->setVisible(source != nullptr && (!scene_->profile().sources[source->file()].bytes ||
                                            scene_->opened()->local_sources.contains(source->file())));
  if (source == nullptr) return;
  shown_file_ = source->file();
  tabs_->mark(source->file());
}

}  // namespace lanescope::ui
