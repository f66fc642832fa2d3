#include "ui/widgets/profile_page.hpp"

#include <QBoxLayout>

#include "core/findings/finding_words.hpp"

namespace lanescope::ui {

ProfilePage::ProfilePage() {
  auto* lists = new QSplitter(Qt::Vertical);
  lists->addWidget(findings_->with_heading());
  lists->addWidget(kernels_->with_heading());
  filter_->setObjectName("Filter");
  filter_->setAccessibleName("Filter");
  filter_->setPlaceholderText("Filter findings and kernels");
  filter_->setClearButtonEnabled(true);
  auto* side = new QWidget;
  auto* layout = new QVBoxLayout(side);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(lists, 1);
  layout->addWidget(filter_);
  addWidget(side);
  addWidget(kernel_view_);
  setStretchFactor(1, 1);
  setCollapsible(1, false);
  setSizes({18 * fontMetrics().height(), 1});

  connect(kernels_, &BarList::chosen, this, &ProfilePage::show_kernel);
  connect(findings_, &BarList::chosen, this, &ProfilePage::show_finding);
  connect(kernel_view_, &KernelView::selected_by_user, this, [this] {
    findings_->mark(-1);
    remember_place();
  });
  for (BarList* list : {findings_, kernels_}) connect(filter_, &QLineEdit::textChanged, list, &BarList::filter);
}

void ProfilePage::show_profile(std::shared_ptr<const OpenProfile> opened, bool keep_place) {
  const std::optional<Note> place = keep_place && has_profile() ? same_place_in(opened->profile) : std::nullopt;
  history_.clear();
  in_history_ = -1;
  filter_->clear();
  listed_ = list_findings(opened->survey, *findings_);
  list_kernels(opened->survey, *kernels_);
  opened_ = std::move(opened);
  if (place) {
    show_place(*place);
    remember_place();
  } else if (opened_->survey.findings().empty()) {
    show_kernel(0);
  } else {
    show_finding(0);
  }
}

std::optional<Note> ProfilePage::note_for_finding() {
  const auto entry = findings_->marked() >= 0
                         ? listed_.begin() + findings_->marked()
                         : std::ranges::find(listed_, kernel_view_->scene()->kernel_index(), &ListedFinding::kernel);
  if (entry == listed_.end()) return std::nullopt;
  show_finding(static_cast<int>(entry - listed_.begin()));
  const FindingWords words = words_for(*entry->finding, opened_->survey);
  std::optional<Note> note = kernel_view_->scene()->selected_place();
  if (note) note->text = words.what + ' ' + words.how_much + ' ' + words.remedy;
  return note;
}

void ProfilePage::show_kernel(int row) {
  kernels_->mark(row);
  findings_->mark(-1);
  kernel_view_->show_scene(
      std::make_unique<KernelScene>(opened_, opened_->survey.kernels()[row], kernel_view_->options()));
  remember_place();
}

void ProfilePage::show_finding(int row) {
  const auto [finding, kernel, instruction] = listed_[row];
  findings_->mark(row);
  kernels_->mark(
      static_cast<int>(std::ranges::find(opened_->survey.kernels(), kernel) - opened_->survey.kernels().begin()));
  SceneOptions options = kernel_view_->options();
  options.topic = finding->topic;
  auto scene = std::make_unique<KernelScene>(opened_, kernel, options);
  scene->select_line_of(instruction);
  kernel_view_->show_scene(std::move(scene));
  remember_place();
}

void ProfilePage::walk_history(int step) {
  if (in_history_ + step < 0 || in_history_ + step >= std::ssize(history_)) return;
  show_place(history_[in_history_ += step]);
}

void ProfilePage::show_place(const Note& place) {
  findings_->mark(-1);
  kernels_->mark(
      static_cast<int>(std::ranges::find(opened_->survey.kernels(), place.kernel) - opened_->survey.kernels().begin()));
  auto scene = std::make_unique<KernelScene>(opened_, place.kernel, kernel_view_->options());
  scene->select_at(place);
  kernel_view_->show_scene(std::move(scene));
}

void ProfilePage::remember_place() {
  const std::optional<Note> place = kernel_view_->scene()->selected_place();
  if (!place) return;
  // Steps from row to row are one place, or going back would be as slow as they were.
  if (in_history_ >= 0) {
    const Note& last = history_[in_history_];
    if (last.kernel == place->kernel && last.file == place->file &&
        std::max(last.from, place->from) - std::min(last.from, place->from) <= 1)
      --in_history_;
  }
  history_.resize(++in_history_);
  history_.push_back(*place);
}

std::optional<Note> ProfilePage::same_place_in(const Profile& newer) const {
  const KernelScene& scene = *kernel_view_->scene();
  const auto kernel = std::ranges::find(newer.kernels, scene.kernel().symbol, &Kernel::symbol);
  if (kernel == newer.kernels.end() || kernel->code.size() == 0) return std::nullopt;
  Note place{static_cast<std::uint32_t>(kernel - newer.kernels.begin())};
  const SourceListing* source = scene.source();
  if (source == nullptr || !source->focus()) return place;
  for (const std::uint32_t file : files_of(*kernel, newer)) {
    if (newer.sources[file].path != scene.profile().sources[source->file()].path) continue;
    place.file = file;
    place.from = place.to = source->place_of(*source->focus()).line;
  }
  return place;
}

}  // namespace lanescope::ui
