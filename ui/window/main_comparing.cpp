// How the window gets from a profile to its comparison with an earlier one, and back.
#include <QStatusBar>

#include "ui/basics/background.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/comparing/comparison_picture.hpp"
#include "ui/window/main_window.hpp"

namespace lanescope::ui {

void MainWindow::open_beside(const fs::path& path, const fs::path& baseline) {
  wanted_baseline_ = baseline;
  load(path, false);
}

void MainWindow::set_baseline(std::shared_ptr<const OpenProfile> baseline) {
  baseline_ = std::move(baseline);
  compare_->setText(baseline_ == nullptr ? "&Compare…" : "&Compare");
  compare_->setToolTip(baseline_ == nullptr ? "Show this profile beside an earlier one"
                                            : "Show this profile beside the earlier run");
}

void MainWindow::toggle_comparison() {
  if (pages_->currentWidget() == comparison_page_) return show_page(profile_page_);
  compare_->setChecked(false);
  if (baseline_ == nullptr) return choose_baseline();
  show_comparison([baseline = baseline_] { return baseline; });
}

void MainWindow::choose_baseline() {
  file_dialog(this, "Compare with an earlier profile", profile_formats, [this](const fs::path& path) {
    compare_with(path);
  })->open();
}

void MainWindow::compare_with(const fs::path& path) {
  show_comparison([path, mappings = preferences_.path_mappings()] { return open_profile(path, mappings); });
}

void MainWindow::show_comparison(const std::function<std::shared_ptr<const OpenProfile>()>& get_baseline) {
  const std::shared_ptr<const OpenProfile> shown = profile_page_->kernel_view().scene()->opened();
  in_background(
      this, [=] { return std::make_shared<const OpenComparison>(get_baseline(), shown); },
      [this, shown](const std::shared_ptr<const OpenComparison>& opened) {
        const std::shared_ptr<const KernelScene> scene = profile_page_->kernel_view().scene();
        if (scene->opened() != shown) return;
        set_baseline(opened->profiles[before]);
        comparison_page_->show_comparison(opened, &shown->profile.kernels[scene->kernel_index()]);
        show_page(comparison_page_);
      },
      [this](const QString& error) { show_error(error); });
}

void MainWindow::export_comparison() {
  QFileDialog* dialog = save_dialog(this, "Export", picture_formats, [this](const fs::path& path) {
    try {
      save_drawings({before_and_after(comparison_page_->scene(), Theme::light())}, usual_scale, path);
      statusBar()->showMessage(qt("Exported " + path.native()));
    } catch (const std::exception& error) {
      show_error(error.what());
    }
  });
  dialog->selectFile("before-and-after");
  dialog->open();
}

}  // namespace lanescope::ui
