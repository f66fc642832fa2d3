#include "ui/window/compare_actions.hpp"

#include <QInputDialog>

#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"
#include "ui/basics/background.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/comparing/comparison_picture.hpp"

namespace lanescope::ui {

CompareActions::CompareActions(Pages& pages, const Preferences& preferences, const ProfileLoader& loader)
    : pages_(pages), preferences_(preferences) {
  set_baseline(nullptr);
  compare->setCheckable(true);
  compare->setShortcut(Qt::CTRL | Qt::Key_D);
  connect(compare, &QAction::triggered, this, &CompareActions::toggle);
  connect(choose, &QAction::triggered, this, &CompareActions::choose_baseline);
  connect(choose_kernel, &QAction::triggered, this, &CompareActions::choose_other_kernel);
  connect(&loader, &ProfileLoader::replacing, this, &CompareActions::set_baseline);
  connect(&pages, &Pages::page_shown, this, [this] { compare->setChecked(pages_.is_shown(pages_.comparison)); });
  pages.offer_on({pages.profile, pages.comparison}, {compare});
  pages.offer_on({pages.profile}, {choose, choose_kernel});
}

void CompareActions::compare_with(const fs::path& path) {
  show_comparison([path, mappings = preferences_.path_mappings()] { return open_profile(path, mappings); });
}

void CompareActions::export_comparison() {
  QFileDialog* dialog = save_dialog(pages_.window(), "Export", picture_formats, [this](const fs::path& path) {
    try {
      save_drawings({before_and_after(pages_.comparison->scene(), Theme::light())}, usual_scale, path);
      Q_EMIT pages_.status_changed(qt("Exported " + path.native()));
    } catch (const std::exception& error) {
      pages_.show_error(error.what());
    }
  });
  dialog->selectFile("before-and-after");
  dialog->open();
}

void CompareActions::set_baseline(const std::shared_ptr<const OpenProfile>& baseline) {
  baseline_ = baseline;
  compare->setText(baseline_ == nullptr ? "&Compare…" : "&Compare");
  compare->setToolTip(baseline_ == nullptr ? "Show this profile beside an earlier one"
                                           : "Show this profile beside the earlier run");
}

void CompareActions::toggle() {
  if (pages_.is_shown(pages_.comparison)) return pages_.show_page(pages_.profile);
  compare->setChecked(false);
  if (baseline_ == nullptr) return choose_baseline();
  show_comparison([baseline = baseline_] { return baseline; });
}

void CompareActions::choose_baseline() {
  file_dialog(pages_.window(), "Compare with an earlier profile", profile_formats, [this](const fs::path& path) {
    compare_with(path);
  })->open();
}

void CompareActions::choose_other_kernel() {
  const std::shared_ptr<const OpenProfile> shown = pages_.scene()->opened();
  const std::size_t own = pages_.scene()->kernel_index();
  std::vector<std::size_t> others = shown->survey.kernels();
  std::erase(others, own);
  if (others.empty()) return pages_.show_error("This profile has only one kernel. Use Compare with.");
  QStringList names;
  for (const std::size_t other : others) names += qt(printable(short_name(shown->profile.kernels[other].symbol)));
  auto* dialog = new QInputDialog(pages_.window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Compare with another kernel");
  dialog->setLabelText("The kernel that stands for \"before\":");
  dialog->setComboBoxItems(names);
  connect(dialog, &QDialog::accepted, this, [=, this] {
    const Both<std::size_t> two{others.at(dialog->findChild<QComboBox*>()->currentIndex()), own};
    pages_.comparison->show_comparison(std::make_shared<const OpenComparison>(shown, shown, two), nullptr);
    pages_.show_page(pages_.comparison);
  });
  dialog->open();
}

void CompareActions::show_comparison(const std::function<std::shared_ptr<const OpenProfile>()>& get_baseline) {
  const std::shared_ptr<const OpenProfile> shown = pages_.scene()->opened();
  in_background(
      this, [=] { return std::make_shared<const OpenComparison>(get_baseline(), shown); },
      [this, shown](const std::shared_ptr<const OpenComparison>& opened) {
        if (pages_.scene()->opened() != shown) return;
        set_baseline(opened->profiles[before]);
        pages_.comparison->show_comparison(opened, &shown->profile.kernels[pages_.scene()->kernel_index()]);
        pages_.show_page(pages_.comparison);
      },
      [this](const QString& error) { pages_.show_error(error); });
}

}  // namespace lanescope::ui
